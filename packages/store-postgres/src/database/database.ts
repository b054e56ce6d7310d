/** One whole SQL statement. `evenkeel.` in its text stands for the store's schema. */
export interface Statement<Row> {
  readonly text: string;
  /** How long the server may stay silent over it, where the usual few seconds are too few. */
  readonly patienceMs?: number;
  /** Never set: it only carries the type. */
  readonly row?: Row;
}

export function statement<Row = never>(text: string, patienceMs?: number): Statement<Row> {
  return { text, patienceMs };
}

/** Arrays travel as literals (see `arrayOf`), so that every driver sends them alike. */
export type Value = string | number | boolean | null;

/** `bigint` columns come back as numbers, `json` parsed, and `numeric` as text, on every driver. */
export interface Session {
  query<Row>(statement: Statement<Row>, values?: readonly Value[]): Promise<Row[]>;
}

export interface OpenTransaction extends Session {
  /**
   * Queues a statement whose rows nobody needs. Statements run in the order of their calls, and those that are
   * not awaited in between share one round trip, as do the last ones and the commit. A failure fails the transaction.
   */
  send(statement: Statement<unknown>, values?: readonly Value[]): void;
  /** Ends with a rollback instead of a commit: a transaction that only locked and read then flushes nothing. */
  discard(): void;
}

/**
 * PostgreSQL through `pg`, or PGlite. Every rejection is an `EvenkeelError` with the driver's error as its
 * cause: `outcome_unknown` when a commit may have happened, else `unavailable` or `schema_mismatch`.
 */
export interface Database extends Session {
  /**
   * At READ COMMITTED. `reserved` runs on the one connection that is kept for rounds, one caller at a time.
   * `work` runs again, after a rollback, when a pooler turns out to lose prepared statements.
   */
  transaction<T>(work: (tx: OpenTransaction) => Promise<T>, options?: { reserved?: boolean }): Promise<T>;
}

/** The SQLSTATE behind an error of a `Database`. */
export function sqlState(error: unknown): string | undefined {
  const cause = error instanceof Error ? error.cause : undefined;
  return cause instanceof Error && "code" in cause && typeof cause.code === "string" ? cause.code : undefined;
}
