import { types } from "node:util";
import { type LogLevel, limits, type NewLogLine } from "@evenkeel/core";
import { clean } from "../handlers/clean-text.js";

/** A line within the limits, from whatever a handler passed. It never throws, and marks what it leaves out. */
export function logLine(level: LogLevel, message: unknown, fields: unknown): NewLogLine {
  // pino takes the two the other way round, and habits are strong.
  if (typeof message === "object" && typeof fields === "string") return logLine(level, fields, message);
  if (types.isNativeError(message)) return errorLine(level, message, fields);
  const text = typeof message === "string" ? message : new BoundedJson().write(message, 0);
  const line: NewLogLine = { atMs: Date.now(), level, message: within(text, limits.logTextBytes) };
  if (fields === undefined) return line;
  const json = new BoundedJson().write(fields, 0);
  line.fieldsJson = json.startsWith("{") ? json : `{"value":${json}}`;
  return line;
}

function errorLine(level: LogLevel, error: Error, fields: unknown): NewLogLine {
  try {
    return logLine(level, `${error.name}: ${error.message}`, { ...(fields as object), error });
  } catch {
    return logLine(level, "[unreadable]", { error, fields });
  }
}

const within = (text: string, bytes: number) => (text.length * 3 <= bytes ? text : clean(text, bytes));

const maxDepth = 8;
/** The marks and brackets that close every open level must still fit once the room has run out. */
const closingBytes = 512;
const cut = '"[cut]"';

function fieldOf(fields: object, name: string): unknown {
  try {
    return Reflect.get(fields, name);
  } catch {
    return "[unreadable]";
  }
}

/** `JSON.stringify` whose work and text are bounded, however large or tangled the value is. */
class BoundedJson {
  #room = limits.logTextBytes - closingBytes;
  readonly #open: unknown[] = [];

  write(value: unknown, depth: number): string {
    try {
      if (typeof value === "object" && value !== null) return this.#object(value, depth);
      if (typeof value === "function") return this.#text("[function]");
      const isJson = value === null || typeof value === "boolean" || Number.isFinite(value);
      return isJson ? this.#spend(String(value)) : this.#text(String(value));
    } catch {
      // A getter, a proxy or a toJSON threw.
      return this.#spend('"[unreadable]"');
    }
  }

  #object(value: object, depth: number): string {
    if (this.#open.includes(value)) return this.#spend('"[circular]"');
    if (depth >= maxDepth) return this.#spend(cut);
    if (ArrayBuffer.isView(value)) return this.#text(`[${value.byteLength} bytes]`);
    this.#open.push(value);
    try {
      if (value instanceof Error || types.isNativeError(value)) {
        // Its other fields may hold a request with its credentials.
        const { name, message, code, cause, errors, stack } = value as AggregateError & { code?: unknown };
        return this.#fields({ name, message, code, cause, errors, stack }, depth);
      }
      if ("toJSON" in value && typeof value.toJSON === "function")
        return this.write(value.toJSON(), depth + 1);
      const isList = Array.isArray(value) || value instanceof Set || value instanceof Map;
      return isList ? this.#items(value, depth) : this.#fields(value, depth);
    } finally {
      this.#open.pop();
    }
  }

  #items(items: Iterable<unknown>, depth: number): string {
    let json = this.#spend("[");
    for (const item of items) {
      if (json.length > 1) json += this.#spend(",");
      if (this.#room <= 0) return `${json}${cut}]`;
      json += this.write(item ?? null, depth + 1);
    }
    return json + this.#spend("]");
  }

  #fields(fields: object, depth: number): string {
    let json = this.#spend("{");
    for (const name of Object.keys(fields)) {
      const value = fieldOf(fields, name);
      if (value === undefined) continue;
      if (json.length > 1) json += this.#spend(",");
      if (this.#room <= 0) return `${json}"…":${cut}}`;
      json += this.#text(name) + this.#spend(":") + this.write(value, depth + 1);
    }
    return json + this.#spend("}");
  }

  /** One text may take half of the room that is left, so that a huge field does not push out those after it. */
  #text(text: string): string {
    const bytes = Math.max(this.#room >> 1, 32);
    const json = JSON.stringify(within(text, bytes));
    // An escape can make one byte six.
    const fits = json.length * 3 <= bytes || Buffer.byteLength(json) <= bytes * 1.5;
    return this.#spend(fits ? json : JSON.stringify(clean(text, Math.floor(bytes / 6))));
  }

  #spend(json: string): string {
    this.#room -= json.length === 1 ? 1 : Buffer.byteLength(json);
    return json;
  }
}
