import { EvenkeelError } from "../errors.js";
import { limits } from "../limits.js";
import { checkBytes, tooDeep } from "./json.js";

/** Returns `text` if it is JSON, within the limits, that a reader gets back unchanged. No error quotes it. */
export function checkJsonText(text: unknown, field: string, maxBytes: number): string {
  if (typeof text !== "string") throw refusal(field, "must be JSON text.");
  checkBytes(text, field, maxBytes);
  // Before the parse, so that a megabyte of brackets builds nothing.
  scan(text, field);
  try {
    JSON.parse(text);
  } catch {
    throw refusal(field, "is not valid JSON.");
  }
  if (loneSurrogate.test(text)) throw refusal(field, "has a lone surrogate. Write it as a \\u escape.");
  return text;
}

const loneSurrogate = /\p{Surrogate}/u;
const inNumber = "0123456789.eE+-";

function scan(text: string, field: string): void {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === '"') {
      at = endOfString(text, at);
    } else if (char === "[" || char === "{") {
      if (++depth > limits.nestingDepth) throw tooDeep(field);
    } else if (char === "]" || char === "}") {
      depth--;
    } else if (char >= "0" && char <= "9") {
      const start = at;
      while (at + 1 < text.length && inNumber.includes(text.charAt(at + 1))) at++;
      // The shortest number that overflows is 2e308.
      if (at - start >= 4 && !isExact(text.slice(start, at + 1))) {
        throw refusal(field, "has a number too large to keep exactly. Send it as a string.");
      }
    }
  }
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

// A fraction is taken to be a float, and may round. A 64-bit id must not.
function isExact(token: string): boolean {
  const value = Number(token);
  if (value === Infinity) return false;
  if (value <= Number.MAX_SAFE_INTEGER || /\D/.test(token)) return true;
  return String(value) === token;
}

function refusal(field: string, fault: string): EvenkeelError {
  return new EvenkeelError("invalid_input", `${field} ${fault}`, { field });
}
