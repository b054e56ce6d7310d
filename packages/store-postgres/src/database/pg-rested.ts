import type pg from "pg";
import type { PgConnection } from "./pg-connection.js";

/** Under load no connection rests this long, so a busy process never pays for a check. */
const restMs = 2_000;
const patienceMs = 1_000;

/**
 * Tells which connections were dropped while they rested in their pools. A serverless host freezes a process between
 * requests, and its firewall forgets the connections without a word. A statement on one would wait out its whole
 * time limit, and then nobody could say whether it had been committed.
 */
export function watchRested(pools: Iterable<pg.Pool>) {
  // By the wall clock, which unlike the monotonic one also runs while a machine is suspended.
  const restingSince = new WeakMap<pg.PoolClient, number>();
  const rested = (_error: unknown, client: pg.PoolClient) => restingSince.set(client, Date.now());
  const watched = new Set(pools);
  let lastLossAt = -Infinity;
  for (const pool of watched) pool.on("release", rested);

  return {
    isInDoubt: ({ client }: PgConnection) => Date.now() - (restingSince.get(client) ?? Infinity) > restMs,
    async answers(connection: PgConnection): Promise<boolean> {
      // Those that rested beside a lost one are lost too, and asking each would take a second.
      if ((restingSince.get(connection.client) ?? Infinity) <= lastLossAt) return false;
      try {
        await connection.run("select", undefined, [], patienceMs);
        return true;
      } catch {
        lastLossAt = Date.now();
        return false;
      }
    },
    stop(): void {
      for (const pool of watched) pool.off("release", rested);
    },
  };
}
