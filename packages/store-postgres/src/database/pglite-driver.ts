import { setImmediate } from "node:timers/promises";
import type { OpenTransaction, Statement, Value } from "./database.js";
import type { Driver } from "./driver.js";
import { closedError, databaseError } from "./failures.js";
import { parsers } from "./parsers.js";
import type { Schema } from "./schema.js";

/** What the store uses of a `PGlite` instance. */
export interface Pglite extends PgliteSession {
  transaction<T>(work: (tx: PgliteSession & { rollback(): Promise<void> }) => Promise<T>): Promise<T>;
  listen(channel: string, hear: (payload: string) => void): Promise<() => Promise<void>>;
}

interface PgliteSession {
  query(
    text: string,
    values?: unknown[],
    options?: { parsers?: Record<number, (text: string) => unknown> },
  ): Promise<{ rows: unknown[] }>;
}

/** PGlite has one session, and itself makes transactions and statements take turns on it. */
export function createPgliteDriver(pglite: Pglite, schema: Schema): Driver {
  const running = new Set<Promise<unknown>>();
  let closed = false;

  async function run<Row>(session: PgliteSession, statement: Statement<Row>, values: readonly Value[] = []) {
    try {
      const { rows } = await session.query(schema.render(statement).text, [...values], { parsers });
      return rows as Row[];
    } catch (error) {
      throw databaseError(error, schema.name);
    }
  }

  async function admit<T>(work: () => Promise<T>): Promise<T> {
    if (closed) throw closedError();
    // PGlite never waits for I/O, so a busy caller would otherwise starve sockets and timers.
    const result = setImmediate().then(work);
    running.add(result);
    try {
      return await result;
    } finally {
      running.delete(result);
    }
  }

  async function transact<T>(work: (tx: OpenTransaction) => Promise<T>): Promise<T> {
    let thrown: { error: unknown } | undefined;
    try {
      return await pglite.transaction(async (session) => {
        let tail: Promise<unknown> = Promise.resolve();
        let discarded = false;
        const query = <Row>(statement: Statement<Row>, values?: readonly Value[]) => {
          tx.wrote ||= statement.writes;
          const rows = tail.then(() => run(session, statement, values));
          tail = rows;
          tail.catch(() => {});
          return rows;
        };
        const send = <Row>(
          statement: Statement<Row>,
          values?: readonly Value[],
          onRows?: (rows: Row[]) => void,
        ) => void query(statement, values).then(onRows, () => {});
        const tx = {
          query,
          send,
          discard: () => (discarded = true),
          wrote: false,
          connection: pglite,
        };
        try {
          const result = await work(tx);
          await tail;
          if (discarded) await session.rollback();
          return result;
        } catch (error) {
          thrown = { error };
          await tail.catch(() => {});
          throw error;
        }
      });
    } catch (error) {
      throw thrown ? thrown.error : databaseError(error, schema.name);
    }
  }

  return {
    poolSize: null,
    isEmbedded: true,
    query: (statement, values) => admit(() => run(pglite, statement, values)),
    transaction: (work) => admit(() => transact(work)),
    async listen(channel, { hear }) {
      const unlisten = await admit(() => pglite.listen(channel, hear));
      return { stop: () => unlisten().catch(() => {}) };
    },
    async close() {
      closed = true;
      await Promise.allSettled(running);
    },
  };
}
