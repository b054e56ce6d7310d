import { EvenkeelError } from "@evenkeel/core";
import pg from "pg";
import { connectHint } from "./connect-hints.js";
import { closedError, lineOf } from "./failures.js";
import { PgConnection } from "./pg-connection.js";
import { type Purpose, shareWhenFull } from "./pg-full-server.js";
import { watchRested } from "./pg-rested.js";

/** Where connections come from: pools of our own, one for each purpose, or the application's one. */
export interface PgPools {
  readonly size: number;
  /** Whether all purposes draw on the application's pool. */
  readonly shared: boolean;
  acquire(purpose: Purpose): Promise<PgConnection>;
  release(connection: PgConnection): void;
  /** Waits until every connection is back. */
  close(): Promise<void>;
}

const connectMs = 4_000;
const acquireMs = 15_000;
const watchMs = 500;

/** `reserved` of the `size` connections are set aside, so that rounds never queue behind submits. */
export function ownPools(connectionString: string, size: number, reserved: number): PgPools {
  // A pool's own connectionTimeoutMillis would also cut short the wait for a busy connection.
  class Client extends pg.Client {
    constructor(config?: pg.ClientConfig) {
      super({ ...config, connectionTimeoutMillis: connectMs });
    }
  }
  const open = (max: number) => {
    const config = { connectionString, max, Client, pipeline: true, allowExitOnIdle: true };
    const pool = new pg.Pool({
      ...config,
      idleTimeoutMillis: 60_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      fallback_application_name: "evenkeel",
    });
    // The pool has dropped the idle client already.
    return pool.on("error", () => {});
  };
  const pools = { statements: open(Math.max(1, size - reserved)), rounds: open(1), listening: open(1) };
  const { host, port, database } = new pg.Client({ connectionString });
  return watched(pools, size, ` at ${host}:${port}/${database ?? ""}`, async () => {
    await Promise.all(Object.values(pools).map((pool) => pool.end()));
  });
}

export function sharedPool(pool: pg.Pool): PgPools {
  const ignore = () => {};
  pool.on("error", ignore);
  const pools = { statements: pool, rounds: pool, listening: pool };
  return watched(pools, pool.options?.max ?? 10, "", async () => void pool.off("error", ignore));
}

function watched(
  pools: Record<Purpose, pg.Pool>,
  size: number,
  where: string,
  end: () => Promise<void>,
): PgPools {
  const busy = new Set<PgConnection>();
  const waiting = new Set<{ waitedMs: number; reject(error: Error): void }>();
  const checkouts = shareWhenFull(pools, () => {
    if (!listening) return false;
    listening.cut(new Error("the server has no connection to spare"));
    release(listening);
    return true;
  });
  const rested = watchRested(Object.values(pools));
  let listening: PgConnection | undefined;
  let closed = false;
  let drained: (() => void) | undefined;
  let timer: NodeJS.Timeout | undefined;

  // One timer for all: a timer for each statement would be a fair part of a submit's cost.
  function watch() {
    for (const connection of busy) connection.watch(watchMs);
    checkouts.tryAgain();
    for (const waiter of waiting) {
      waiter.waitedMs += watchMs;
      if (waiter.waitedMs < acquireMs) continue;
      waiting.delete(waiter);
      const message = `No connection to PostgreSQL${where} came free in ${acquireMs / 1000} s. The pool has ${size}.`;
      waiter.reject(new EvenkeelError("unavailable", message));
    }
    if (busy.size + waiting.size > 0) return;
    clearInterval(timer);
    timer = undefined;
    drained?.();
  }

  function release(connection: PgConnection) {
    busy.delete(connection);
    if (connection === listening) listening = undefined;
    connection.release();
    settle();
  }

  function settle() {
    if (drained && busy.size + waiting.size === 0) watch();
  }

  const checkOut = (purpose: Purpose) =>
    new Promise<PgConnection>((resolve, reject) => {
      if (closed) return reject(closedError());
      const waiter = { waitedMs: 0, reject };
      waiting.add(waiter);
      timer ??= setInterval(watch, watchMs).unref();
      checkouts.connect(purpose, (cause, client) => {
        if (!waiting.delete(waiter)) return client?.release();
        if (cause || !client) {
          const message = `Cannot connect to PostgreSQL${where}: ${lineOf(cause)}.${connectHint(cause)}`;
          reject(new EvenkeelError("unavailable", message, { cause }));
          return settle();
        }
        const connection = new PgConnection(client);
        busy.add(connection);
        if (purpose === "listening") listening = connection;
        resolve(connection);
      });
    });

  return {
    size,
    shared: pools.rounds === pools.statements,
    async acquire(purpose) {
      for (;;) {
        const connection = await checkOut(purpose);
        if (!rested.isInDoubt(connection) || (await rested.answers(connection))) return connection;
        connection.broken = true;
        release(connection);
      }
    },
    release,
    async close() {
      closed = true;
      await new Promise<void>((resolve) => {
        drained = resolve;
        timer?.ref();
        settle();
      });
      rested.stop();
      await end();
    },
  };
}
