import { sqlState } from "../database/database.js";

/** An SQL expression that fails its transaction unless `holds` is true. The usual case is spared the function's call. */
export function expectation(holds: string, otherwise: string): string {
  return `case when (${holds}) is not true then evenkeel.expect(false, '${otherwise}') end`;
}

/** Whether the database was not as a transaction assumed. Nothing is wrong with either, and it may be tried afresh. */
export function wasOutOfDate(error: unknown): boolean {
  return sqlState(error) === "KE010";
}
