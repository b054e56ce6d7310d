/** One whole SQL statement. `evenkeel.` in its text stands for the store's schema. */
export interface Statement<Row> {
  readonly text: string;
  /** How long the server may stay silent over it, where the usual few seconds are too few. */
  readonly patienceMs?: number;
  /** Whether it may change rows. A locking read does not. */
  readonly writes: boolean;
  /** Never set: it only carries the type. */
  readonly row?: Row;
}

export function statement<Row = never>(text: string, patienceMs?: number): Statement<Row> {
  return { text, patienceMs, writes: /\b(insert|(?<!for )update|delete)\b|\.submit\w*\(/.test(text) };
}

/** A statement that writes only through a function, which its text does not show. */
export function writingCall<Row = never>(text: string, patienceMs?: number): Statement<Row> {
  return { text, patienceMs, writes: true };
}

/** Arrays travel as literals (see `arrayOf`), so that every driver sends them alike. */
export type Value = string | number | boolean | null;

/** `bigint` columns come back as numbers, `json` parsed, and `numeric` as text, on every driver. */
export interface Session {
  query<Row>(statement: Statement<Row>, values?: readonly Value[]): Promise<Row[]>;
}

export interface OpenTransaction extends Session {
  /**
   * Queues a statement whose rows nobody waits for. Statements run in the order of their calls, and those that are
   * not awaited in between share one round trip, as do the last ones and the commit. A failure fails the transaction.
   */
  send<Row>(statement: Statement<Row>, values?: readonly Value[], onRows?: (rows: Row[]) => void): void;
  /** Ends with a rollback instead of a commit: a transaction that only locked and read then flushes nothing. */
  discard(): void;
  /** Whether any statement so far may change rows. */
  readonly wrote: boolean;
  /** The same object for as long as transactions use the same connection. */
  readonly connection: object;
}

/**
 * PostgreSQL through `pg`, or PGlite. Every rejection is an `EvenkeelError` with the driver's error as its
 * cause: `outcome_unknown` when a commit may have happened, and otherwise a code that says why nothing was stored.
 */
export interface Database extends Session {
  /** At READ COMMITTED. `work` runs again, after a rollback, when a pooler turns out to lose prepared statements. */
  transaction<T>(work: (tx: OpenTransaction) => Promise<T>, options?: TransactionOptions): Promise<T>;
  /** It runs in this process, so a round trip costs nothing and no two statements ever overlap. */
  readonly isEmbedded: boolean;
}

export interface TransactionOptions {
  /** On the one connection that is kept for rounds, in the order of the calls. */
  reserved?: boolean;
  /**
   * With `reserved`. If the transaction before it also overlaps, it begins once that one has sent its commit, without
   * waiting for the answer, unless a pooler is in between. Its `work` never runs twice.
   */
  overlaps?: boolean;
}

/** The SQLSTATE behind an error of a `Database`. */
export function sqlState(error: unknown): string | undefined {
  const cause = error instanceof Error ? error.cause : undefined;
  return cause instanceof Error && "code" in cause && typeof cause.code === "string" ? cause.code : undefined;
}
