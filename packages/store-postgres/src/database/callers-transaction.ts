import { EvenkeelError, type Transaction } from "@evenkeel/core";
import { invalid } from "@evenkeel/core/kit";
import type { Statement } from "./database.js";
import { databaseError, lineOf, stateOf } from "./failures.js";
import type { Schema } from "./schema.js";

/** Runs a statement that gives one text in an application's transaction. `what` names it in an error. */
export async function askIn(
  tx: Transaction,
  schema: Schema,
  what: string,
  statement: Statement<unknown>,
  values: string[],
): Promise<string> {
  let rows: unknown;
  try {
    rows = (await tx.query(schema.render(statement).text, values))?.rows;
  } catch (error) {
    // The application's retry loop knows these as its own library throws them.
    if (asksForRetry(error)) throw error;
    const cause = withoutStatement(error);
    if (stateOf(cause)) throw databaseError(cause, schema.name);
    throw new EvenkeelError("unavailable", `${what} failed in tx: ${lineOf(cause)}.`, { cause });
  }
  // A plugin may have renamed the column, and a pool may give rows as arrays.
  const [text] = Array.isArray(rows) ? Object.values(rows[0] ?? {}) : [];
  if (typeof text === "string") return text;
  throw notATransaction(tx);
}

export const notATransaction = (tx: unknown) =>
  invalid("tx", "an object whose query(text, values) resolves to { rows }. Roll it back", tx);

/** A serialization failure or a deadlock, as a driver throws it, or Drizzle and Prisma wrap it. */
function asksForRetry(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const isPrismas = "clientVersion" in error && /\b(40001|40P01)\b|write conflict/i.test(error.message);
  return isPrismas || [error, error.cause].some((each) => ["40001", "40P01"].includes(stateOf(each) ?? ""));
}

/** The driver's own error. Query builders wrap it, or lead its message, with the statement and its values. */
function withoutStatement(error: unknown): unknown {
  const inner = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  if (!(inner instanceof Error) || !/\.submit\(| as answer/.test(inner.message)) return inner;
  const message = /^.* as answer - (.*)$/s.exec(inner.message)?.[1] ?? "the statement failed";
  return Object.assign(new Error(message), { code: stateOf(inner) });
}
