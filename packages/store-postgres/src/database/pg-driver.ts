import type { Logger } from "@evenkeel/core";
import type { OpenTransaction, Statement, Value } from "./database.js";
import type { Driver } from "./driver.js";
import { databaseError, stateOf } from "./failures.js";
import { isDirect } from "./pg-backend.js";
import type { PgConnection, Queued } from "./pg-connection.js";
import type { PgPools } from "./pg-pools.js";
import { reserveConnection } from "./pg-reserved.js";
import { createSessionWork } from "./pg-sessions.js";
import type { Schema } from "./schema.js";

const patienceMs = 15_000;

/** PostgreSQL through `pg`. It keeps no session state but prepared statements, and can do without those. */
export function createPgDriver(pools: PgPools, schema: Schema, logger: Logger): Driver {
  const reserved = reserveConnection(pools);
  let prepares = true;

  function run<Row>(
    connection: PgConnection,
    statement: Statement<Row>,
    values: readonly Value[],
    usualMs: number,
    queued?: Queued,
  ) {
    const { text, name } = schema.render(statement);
    return connection.run<Row>(
      text,
      prepares ? name : undefined,
      values,
      statement.patienceMs ?? usualMs,
      queued,
    );
  }

  // A pooler in transaction mode hands out sessions that lack our statements, or that have them already.
  function fallsBack(error: unknown): boolean {
    const code = stateOf(error);
    if (code !== "26000" && code !== "42P05") return false;
    if (prepares)
      logger.info({}, "A connection pooler loses prepared statements, so the store does without them");
    prepares = false;
    return true;
  }

  /** `onSent` is called once the last statement is on its way, and another transaction may then follow it. */
  async function transact<T>(
    connection: PgConnection,
    work: (tx: OpenTransaction) => Promise<T>,
    usualMs: number,
    onSent?: () => void,
  ): Promise<T> {
    const prepared = prepares;
    // What follows a failed statement fails too, and says less.
    let failure: { cause: unknown } | undefined;
    let open = true;
    let ending = "commit";
    const note = (cause: unknown) => {
      failure ??= { cause };
    };
    const queue = <Row>(awaited: boolean, statement: Statement<Row>, values: readonly Value[] = []) => {
      if (!open) return Promise.reject(new Error("its transaction has ended"));
      tx.wrote ||= statement.writes;
      connection.cork();
      return run(connection, statement, values, usualMs, awaited ? "awaited" : "sent");
    };
    // This is never part of a batch, whose rest an error would skip: the next transaction must find this one ended.
    const end = (text: string) => {
      open = false;
      return connection.run(text, undefined, [], usualMs).catch(note);
    };
    const tx = {
      query: <Row>(statement: Statement<Row>, values?: readonly Value[]) =>
        queue(true, statement, values).catch((cause) => {
          note(cause);
          throw databaseError(failure?.cause, schema.name);
        }),
      send: <Row>(statement: Statement<Row>, values?: readonly Value[], onRows?: (rows: Row[]) => void) =>
        void queue(false, statement, values).then(onRows, note),
      discard() {
        ending = "rollback";
      },
      wrote: false,
      connection: connection.client,
    };

    connection.cork();
    // Never prepared: if a pooler had lost it, the statements behind it would each commit on their own.
    connection.run("begin isolation level read committed", undefined, [], usualMs, "rowless").catch(note);
    try {
      const result = await work(tx);
      const committing = ending === "commit" && !failure && !connection.broken;
      const ended = end(ending);
      onSent?.();
      await ended;
      if (failure) throw databaseError(failure.cause, schema.name, committing);
      return result;
    } catch (error) {
      if (open && !connection.broken) await end("rollback");
      open = false;
      if (prepared && fallsBack(failure?.cause) && !onSent) return transact(connection, work, usualMs);
      throw error;
    }
  }

  return {
    poolSize: pools.size,
    isEmbedded: false,
    async query(statement, values = []) {
      const connection = await pools.acquire("statements");
      try {
        for (let tries = 1; ; tries++) {
          try {
            return await run(connection, statement, values, patienceMs);
          } catch (error) {
            // Outside a transaction, a statement gets the database's default isolation level, however strict.
            if (tries < 5 && (fallsBack(error) || stateOf(error)?.startsWith("40"))) continue;
            throw databaseError(error, schema.name, statement.writes);
          }
        }
      } finally {
        pools.release(connection);
      }
    },
    async transaction(work, options) {
      if (options?.reserved) {
        const { overlaps = false } = options;
        return reserved.use(overlaps, async (connection, usualMs, onSent) => {
          if (!overlaps) return transact(connection, work, usualMs);
          // A pooler may give the session away at the commit, with the next transaction half sent.
          const mayBeFollowed = await isDirect(connection, usualMs).catch((error) => {
            throw databaseError(error, schema.name);
          });
          return transact(connection, work, usualMs, () => mayBeFollowed && onSent());
        });
      }
      const connection = await pools.acquire("statements");
      try {
        return await transact(connection, work, patienceMs);
      } finally {
        pools.release(connection);
      }
    },
    ...createSessionWork(pools, schema),
    async close() {
      await reserved.close();
      await pools.close();
    },
  };
}
