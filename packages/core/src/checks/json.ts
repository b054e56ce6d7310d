import { EvenkeelError } from "../errors.js";
import { limits } from "../limits.js";

/**
 * JSON text that parses back to `value`, or an error that names the path at fault and never the value.
 * Only `undefined` gives no text, and a property that is `undefined` is left out.
 */
export function toJson(value: unknown, field: string, maxBytes: number): string | undefined {
  if (value === undefined) return undefined;
  const walk: Walk = { field, maxBytes, leastBytes: 0, parents: [], path: [], hasNegativeZero: false };
  visit(value, walk);
  const text = walk.hasNegativeZero ? keepingNegativeZero(value) : JSON.stringify(value);
  checkBytes(text, field, maxBytes);
  return text;
}

interface Walk {
  field: string;
  maxBytes: number;
  /** Stops the walk early: a small graph of shared objects can stand for gigabytes of text. */
  leastBytes: number;
  parents: object[];
  path: (string | number)[];
  hasNegativeZero: boolean;
}

function visit(value: unknown, walk: Walk): void {
  walk.leastBytes += typeof value === "string" ? value.length + 2 : 1;
  if (walk.leastBytes > walk.maxBytes) throw tooLarge(walk.field, walk.maxBytes);
  switch (typeof value) {
    case "string":
    case "boolean":
      return;
    case "number":
      if (!Number.isFinite(value)) throw refusal(walk, "NaN or infinite", "Use a finite number or null.");
      if (Object.is(value, -0)) walk.hasNegativeZero = true;
      return;
    case "object":
      if (value !== null) visitChildren(value, walk);
      return;
    case "bigint":
      throw refusal(walk, "a BigInt", "Send it as a string.");
    case "undefined":
      throw refusal(walk, "undefined in an array", "Use null.");
    default:
      throw refusal(walk, `a ${typeof value}`, "Leave it out.");
  }
}

function visitChildren(value: object, walk: Walk): void {
  const { parents, path } = walk;
  if (parents.includes(value)) throw refusal(walk, "a circular reference", "Send an id in its place.");
  if (parents.length === limits.nestingDepth) throw tooDeep(walk.field);
  const depth = parents.push(value) - 1;
  if (Array.isArray(value) && !hasToJson(value)) {
    for (let index = 0; index < value.length; index++) {
      path[depth] = index;
      visit(value[index], walk);
    }
  } else if (isPlain(value) && !hasToJson(value)) {
    for (const key of Object.keys(value)) {
      const child = value[key];
      if (child === undefined) continue;
      path[depth] = key;
      walk.leastBytes += key.length;
      visit(child, walk);
    }
  } else {
    parents.pop();
    if (value instanceof Date) throw refusal(walk, "a Date", "Send its toISOString().");
    const kind = isPlain(value) || Array.isArray(value) ? "an object with toJSON" : instanceName(value);
    throw refusal(walk, kind, "Convert it to plain objects, arrays and strings.");
  }
  parents.pop();
}

// An object from another realm, such as Jest's, has a different Object.prototype.
function isPlain(value: object): value is Record<string, unknown> {
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

const hasToJson = (value: object) => typeof (value as { toJSON?: unknown }).toJSON === "function";
const instanceName = (value: object) => `an instance of ${value.constructor?.name || "a class"}`;

// JSON can say -0, but JSON.stringify writes 0.
function keepingNegativeZero(value: unknown): string {
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(keepingNegativeZero).join(",")}]`;
  const members = Object.entries(value)
    .filter(([, child]) => child !== undefined)
    .map(([key, child]) => `${JSON.stringify(key)}:${keepingNegativeZero(child)}`);
  return `{${members.join(",")}}`;
}

function refusal(walk: Walk, kind: string, remedy: string): EvenkeelError {
  const field = pathOf(walk.field, walk.path.slice(0, walk.parents.length));
  const message = `${field} is ${kind}, which JSON cannot carry unchanged. ${remedy}`;
  return new EvenkeelError("invalid_input", message, { field });
}

/** A path as it is written in code: `input.rows[3]["first name"]`. */
export function pathOf(field: string, keys: readonly PropertyKey[]): string {
  const steps = keys.map((key) => {
    if (typeof key === "number") return `[${key}]`;
    const name = String(key).slice(0, 40);
    return /^[A-Za-z_$][\w$]*$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
  });
  return field + steps.join("");
}

export function checkBytes(text: string, field: string, maxBytes: number): void {
  if (text.length * 3 > maxBytes && Buffer.byteLength(text) > maxBytes) throw tooLarge(field, maxBytes);
}

function tooLarge(field: string, maxBytes: number): EvenkeelError {
  const message = `${field} is over the limit of ${maxBytes} bytes of JSON. Store the data elsewhere and send a reference.`;
  return new EvenkeelError("too_large", message, { field });
}

export function tooDeep(field: string): EvenkeelError {
  const message = `${field} is nested more than ${limits.nestingDepth} deep. Flatten it.`;
  return new EvenkeelError("too_large", message, { field });
}
