import { EvenkeelError } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";
import { grantRemedy } from "./grants.js";

/** The `EvenkeelError` for what a driver threw. `committing`: the failed write or commit had been sent. */
export function databaseError(cause: unknown, schema: string, committing = false): EvenkeelError {
  if (cause instanceof EvenkeelError) return cause;
  const code = stateOf(cause);
  if (code && missingObject.has(code)) {
    // The fence's refusal names its own remedy.
    if (lineOf(cause).startsWith("Upgrade Evenkeel"))
      return new EvenkeelError("schema_mismatch", `${lineOf(cause)}.`, { cause });
    const problem = `The schema "${schema}" is missing, or is not the one that this version of Evenkeel needs`;
    return new EvenkeelError("schema_mismatch", `${problem} (${lineOf(cause)}). ${migrateRemedy}`, { cause });
  }
  if (code === "42501") {
    const message = `PostgreSQL refused a statement: ${lineOf(cause)}. ${grantRemedy(cause, schema)}`;
    return new EvenkeelError("invalid_config", message, { cause });
  }
  if (isRefusal(code)) {
    const message = `PostgreSQL refused a statement: ${lineOf(cause)}.`;
    return new EvenkeelError(code?.startsWith("54") ? "too_large" : "invalid_input", message, { cause });
  }
  if (!isConnectionLoss(cause)) {
    const hint = code === "55P03" ? " An open transaction holds what it needs; try again." : "";
    return new EvenkeelError("unavailable", `PostgreSQL refused a statement: ${lineOf(cause)}.${hint}`, {
      cause,
    });
  }
  const lost = `The connection to PostgreSQL was lost (${lineOf(cause)})`;
  return committing
    ? new EvenkeelError("outcome_unknown", `${lost}, so the change may or may not be stored.`, { cause })
    : new EvenkeelError("unavailable", `${lost}.`, { cause });
}

export const migrateRemedy = 'Run "evenkeel migrate", or call store.migrate().';

/** A bad value, a broken constraint, a limit, or an exception from a trigger: the same statement would fail again. */
export function isRefusal(code: string | undefined): boolean {
  return code !== undefined && /^(22|23|54|P0)/.test(code);
}

export function closedError(): EvenkeelError {
  return new EvenkeelError("unavailable", "The store is closed.");
}

/** The SQLSTATE of a driver's own error. A socket's codes, such as EPIPE, are none. */
export function stateOf(error: unknown): string | undefined {
  const code = error instanceof Error && "code" in error ? error.code : undefined;
  return typeof code === "string" && /^(?!E)[0-9A-Z]{5}$/.test(code) ? code : undefined;
}

/** Anything but the server's refusal of one statement, after which the session goes on. */
export function isConnectionLoss(error: unknown): boolean {
  const code = stateOf(error);
  return code === undefined || code.startsWith("08") || code.startsWith("57P") || code === "25P03";
}

export function lineOf(error: unknown): string {
  return messageOf(error).replace(/\s+/g, " ").replace(/\.$/, "").slice(0, 300);
}

// Schema, table, column and function.
const missingObject = new Set(["3F000", "42P01", "42703", "42883"]);
