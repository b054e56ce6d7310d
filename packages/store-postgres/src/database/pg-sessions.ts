import type { ChannelListener, Driver } from "./driver.js";
import { databaseError } from "./failures.js";
import { backendOf, isDirect } from "./pg-backend.js";
import type { PgConnection } from "./pg-connection.js";
import type { PgPools } from "./pg-pools.js";
import type { Schema } from "./schema.js";

const patienceMs = 15_000;

/** LISTEN would hear nothing, or has heard nothing. */
export class Deaf extends Error {
  override readonly message =
    "LISTEN hears nothing, as happens behind a pooler in transaction mode. Connect directly, or use Redis for wake-ups.";
}

/**
 * The two things that change a session beyond a transaction. Their connections are closed afterwards, never handed
 * on. Behind a pooler in transaction mode the change would stay on a session that other clients get, so it is not made.
 */
export function createSessionWork(pools: PgPools, schema: Schema): Pick<Driver, "listen" | "runUnhurried"> {
  // There is one connection to listen on, so a diagnosis shares it with the wake-ups.
  let shared: { opened: Promise<PgConnection>; listeners: Set<ChannelListener> } | undefined;

  const fail = (error: unknown): never => {
    throw databaseError(error, schema.name);
  };
  const run = <Row>(connection: PgConnection, text: string, ms = patienceMs) =>
    connection.run<Row>(text, undefined, [], ms).catch(fail);

  async function hasOwnSession(connection: PgConnection): Promise<boolean> {
    if (await isDirect(connection, patienceMs).catch(fail)) return true;
    const sessionOf = (client: PgConnection) => backendOf(client, patienceMs).catch(fail);
    const backend = await sessionOf(connection);
    // In transaction mode it soon gives this client another session, or gives this session to another client.
    const other = await pools.acquire("statements");
    try {
      for (let looks = 0; looks < 4; looks++) {
        if ((await sessionOf(other)) === backend) return false;
        if ((await sessionOf(connection)) !== backend || (await sessionOf(connection)) !== backend)
          return false;
      }
      return true;
    } finally {
      pools.release(other);
    }
  }

  async function open(channel: string, listeners: Set<ChannelListener>): Promise<PgConnection> {
    const connection = await pools.acquire("listening");
    connection.broken = true;
    connection.client
      .on("notification", ({ payload }) => {
        for (const { hear } of listeners) hear(payload ?? "");
      })
      .on("error", (error) => {
        for (const { lose } of listeners) lose(error);
      });
    try {
      if (!(await hasOwnSession(connection))) throw new Deaf();
      await run(connection, `listen ${channel}`);
      return connection;
    } catch (error) {
      pools.release(connection);
      throw error;
    }
  }

  return {
    async listen(channel, listener) {
      if (pools.shared && pools.size < 3) return null;
      const listeners = shared?.listeners ?? new Set();
      shared ??= { listeners, opened: open(channel, listeners) };
      listeners.add(listener);
      const isLast = () => {
        if (!listeners.delete(listener) || listeners.size > 0) return false;
        shared = undefined;
        return true;
      };
      const connection = await shared.opened.catch((error) => {
        isLast();
        throw error;
      });
      return {
        async stop() {
          if (isLast()) pools.release(connection);
        },
      };
    },
    async runUnhurried(statement) {
      const connection = await pools.acquire("statements");
      connection.broken = true;
      try {
        const timeouts = await run<{ name: string }>(connection, timeoutsInForce);
        if (timeouts.length > 0 && (await hasOwnSession(connection))) {
          for (const { name } of timeouts) await run(connection, `set ${name} = 0`);
        }
        await run(connection, schema.render(statement).text, statement.patienceMs);
      } finally {
        pools.release(connection);
      }
    },
  };
}

// PostgreSQL 17 added transaction_timeout.
const timeoutsInForce = `
  select name from pg_settings
  where name in ('statement_timeout', 'transaction_timeout', 'lock_timeout') and setting <> '0'`;
