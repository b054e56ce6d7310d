import pg from "pg";
import type { Value } from "./database.js";

/** How to read one prepared statement's rows, learned when it first ran on a connection. */
export type Columns = readonly { name: string; parse(text: string): unknown }[];

export interface Call {
  text: string;
  /** Undefined for a statement that is not prepared. */
  name: string | undefined;
  columns: Columns;
  values: readonly Value[];
  /** Whether somebody waits for its rows, or it has none. */
  use: "awaited" | "sent" | "rowless";
  settle(error: Error | null, rows: unknown[]): void;
}

/**
 * Statements of one transaction, sent under one Sync. `pg` gives each statement a Sync and a Describe of
 * its own, and so a write by the server and a read by this process: in a round, those cost more than most statements.
 * After an error the server skips the rest, and they all fail with it.
 */
export class PgBatch extends pg.Query {
  readonly #calls: readonly Call[];
  #onEnd: (() => void) | undefined;
  #answered = 0;
  #rows: unknown[] = [];
  /** With a `query_timeout`, `pg` puts a function here that stops its timer. A timer left running ends the connection. */
  declare callback: (() => void) | undefined;

  constructor(calls: readonly Call[], onEnd: () => void) {
    super({ text: "" });
    this.#calls = calls;
    this.#onEnd = onEnd;
  }

  override submit = (connection: pg.Connection): void => {
    connection.stream.cork();
    for (const [index, { text, name, values, use }] of this.#calls.entries()) {
      if (!name) connection.parse({ name: "", text, types: [] }, true);
      connection.bind(
        { statement: name, values: values.map((value) => (value === null ? null : `${value}`)) },
        true,
      );
      connection.execute(null, true);
      // Its reader can then go on while the server works on the writes behind it.
      if (use === "awaited" && this.#calls[index + 1]?.use === "sent") connection.flush();
    }
    connection.sync();
    connection.stream.uncork();
  };

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    const row: Record<string, unknown> = {};
    let index = 0;
    for (const { name, parse } of this.#calls[this.#answered]?.columns ?? []) {
      const text = fields[index++] ?? null;
      row[name] = text === null ? null : parse(text);
    }
    this.#rows.push(row);
  }

  handleCommandComplete(): void {
    this.#calls[this.#answered++]?.settle(null, this.#rows);
    this.#rows = [];
  }

  handleError(error: Error): void {
    while (this.#answered < this.#calls.length) this.#calls[this.#answered++]?.settle(error, []);
    this.handleReadyForQuery();
  }

  handleReadyForQuery(): void {
    const onEnd = this.#onEnd;
    this.#onEnd = undefined;
    this.callback?.();
    onEnd?.();
  }
}
