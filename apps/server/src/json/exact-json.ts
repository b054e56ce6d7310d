import { randomUUID } from "node:crypto";
import { type ErrorCode, EvenkeelError, limits } from "@evenkeel/core";
import { show } from "@evenkeel/core/kit";
import { slipIn } from "./json-slips.js";

/** Room for the objects around a job's input, whose own depth the service checks. */
const maxDepth = limits.nestingDepth + 8;

/**
 * Parses JSON, and refuses what `JSON.parse` would change in silence: a number that it rounds, and a key that
 * appears twice. No message quotes a value, which may be a job's input.
 */
export function parseExactJson(text: string, what: string): unknown {
  const loss = findLoss(text, what);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const position = / at position (\d+)/.exec((error as Error).message)?.[1];
    const where = position === undefined ? "" : ` at character ${Number(position) + 1}`;
    throw new EvenkeelError(
      "invalid_input",
      `${what} is not valid JSON${where}. ${slipIn(text) ?? ""}`.trimEnd(),
    );
  }
  if (loss) throw loss;
  return value;
}

const negativeZero = randomUUID();

/** `JSON.stringify`, but an input's -0 stays -0. */
export function stringifyExact(value: unknown): string {
  const text = JSON.stringify(value, (_key, item) => (Object.is(item, -0) ? negativeZero : item));
  return text.replaceAll(`"${negativeZero}"`, "-0");
}

/** Decodes UTF-8 without its byte order mark. Other bytes are refused, not replaced. */
export function decodeUtf8(bytes: Uint8Array, what: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new EvenkeelError("invalid_input", `${what} is not valid UTF-8.`);
  }
}

/** A file that starts with UTF-16's byte order mark, as Windows PowerShell writes them, in UTF-8. */
export function fromUtf16(bytes: Buffer): Buffer | undefined {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  try {
    return encoding === undefined
      ? undefined
      : Buffer.from(new TextDecoder(encoding, { fatal: true }).decode(bytes));
  } catch {
    return undefined;
  }
}

/** An open array with its index, or an open object with the keys so far. */
type Level = { at: number } | { at: string; keys: Set<string>; wantsKey: boolean };

// Runs before JSON.parse so that deep nesting costs no memory, and so has to survive malformed text.
function findLoss(text: string, what: string): EvenkeelError | undefined {
  const levels: Level[] = [];
  const tokens = /["{}[\],]|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
  const refusal = (problem: string, path = levels, code: ErrorCode = "invalid_input") => {
    const field = pathOf(path);
    return new EvenkeelError(code, `${field ?? what} ${problem}`, { field });
  };
  let loss: EvenkeelError | undefined;

  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    const level = levels.at(-1);
    if (token === '"') {
      tokens.lastIndex = endOfString(text, match.index);
      if (!level || !("keys" in level) || !level.wantsKey) continue;
      level.at = unquote(text.slice(match.index, tokens.lastIndex));
      level.wantsKey = false;
      if (level.keys.has(level.at)) loss ??= refusal("appears twice. Give each key once.");
      level.keys.add(level.at);
    } else if (token === "{" || token === "[") {
      if (levels.length === maxDepth) {
        throw refusal(
          `is nested more than ${limits.nestingDepth} deep. Flatten it.`,
          upToInput(levels),
          "too_large",
        );
      }
      levels.push(token === "[" ? { at: 0 } : { at: "", keys: new Set(), wantsKey: true });
    } else if (token === "}" || token === "]") {
      levels.pop();
    } else if (token === ",") {
      if (level && "keys" in level) level.wantsKey = true;
      else if (level) level.at += 1;
    } else if (!survives(token)) {
      loss ??= refusal("is a number that JavaScript cannot hold exactly. Send it as a string.");
    }
  }
  return loss;
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === "\\") backslashes += 1;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

function unquote(literal: string): string {
  if (!literal.includes("\\")) return literal.slice(1, -1);
  try {
    return JSON.parse(literal);
  } catch {
    return literal;
  }
}

/** Whether a number is written back with the same value: `1.50` is, and `9007199254740993` is not. */
function survives(literal: string): boolean {
  const value = Number(literal);
  if (String(value) === literal) return true;
  if (!Number.isFinite(value)) return false;
  const sent = canonical(literal);
  // C and its kin print a float with 17 digits: their 0.10000000000000001 is 0.1.
  return (
    sent === canonical(String(value)) || (literal.includes(".") && sent === canonical(value.toPrecision(17)))
  );
}

function canonical(literal: string): string {
  const [, sign, whole = "", fraction = "", exponent = "0"] =
    /^(-?)(\d+)(?:\.(\d+))?(?:[eE](.+))?$/.exec(literal) ?? [];
  const digits = whole + fraction;
  const first = digits.search(/[1-9]/);
  if (first === -1) return "0";
  let end = digits.length;
  while (digits[end - 1] === "0") end -= 1;
  return `${sign}0.${digits.slice(first, end)}e${Number(exponent) + whole.length - first}`;
}

function upToInput(levels: Level[]): Level[] {
  return levels.slice(0, levels.findIndex(({ at }) => at === "input") + 1);
}

function pathOf(levels: Level[]): string | undefined {
  const steps = levels.map(({ at }) => {
    if (typeof at === "number") return `[${at}]`;
    return /^\w{1,60}$/.test(at) ? `.${at}` : `[${show(at)}]`;
  });
  return steps.join("").replace(/^\./, "") || undefined;
}
