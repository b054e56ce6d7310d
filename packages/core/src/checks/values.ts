import { EvenkeelError } from "../errors.js";
import { limits } from "../limits.js";
import { escapeInvisible } from "./visible-text.js";

/** An `invalid_input` error that names the field, what it must be, and what it was. */
export function invalid(field: string, expected: string, value: unknown): EvenkeelError {
  return new EvenkeelError("invalid_input", `${field} must be ${expected}, but got ${show(value)}.`, {
    field,
  });
}

/** Runs checks on a component's settings, whose mistakes are `invalid_config`. */
export function asConfig<T>(check: () => T): T {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof EvenkeelError)) throw error;
    throw new EvenkeelError("invalid_config", error.message, { field: error.field });
  }
}

/** A short, single-line picture of a value. The contents of an object stay out of it. */
export function show(value: unknown): string {
  if (typeof value === "string")
    return escapeInvisible(JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value));
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? "an invalid Date" : "a Date";
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

const loneSurrogate = /\p{Surrogate}/u;

/** A name or key: text that PostgreSQL and protobuf both carry unchanged. */
export function checkName(value: unknown, field: string): string {
  if (typeof value !== "string" || value === "") throw invalid(field, "a non-empty string", value);
  if (value.includes("\0")) throw invalid(field, "text without a NUL character", value);
  if (loneSurrogate.test(value)) throw invalid(field, "well-formed Unicode", value);
  if (value.length * 3 > limits.nameBytes && Buffer.byteLength(value) > limits.nameBytes) {
    throw invalid(field, `at most ${limits.nameBytes} bytes long`, value);
  }
  return value;
}

export function checkInteger(value: unknown, field: string, min: number, max: number = limits.count): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max) return value;
  throw invalid(field, `a whole number from ${min} to ${max}`, value);
}

export function checkNumber(value: unknown, field: string, min: number, max: number): number {
  if (typeof value === "number" && value >= min && value <= max) return value;
  throw invalid(field, `a number from ${min} to ${max}`, value);
}

export function checkBoolean(value: unknown, field: string): boolean {
  if (typeof value === "boolean") return value;
  throw invalid(field, "true or false", value);
}

export function checkChoice<T extends string>(value: unknown, field: string, choices: readonly T[]): T {
  const choice = choices.find((candidate) => candidate === value);
  if (choice !== undefined) return choice;
  throw invalid(field, `one of ${choices.map((candidate) => `"${candidate}"`).join(", ")}`, value);
}
