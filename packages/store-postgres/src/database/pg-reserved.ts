import { EvenkeelError } from "@evenkeel/core";
import { closedError } from "./failures.js";
import type { PgConnection } from "./pg-connection.js";
import type { PgPools } from "./pg-pools.js";

const leastPatienceMs = 4_000;
const mostPatienceMs = 64_000;
const keepMs = 5_000;

/** The connection for rounds. It is opened on first use, and serves one caller at a time. */
export function reserveConnection(pools: PgPools) {
  // Our own pool keeps it for us. The application's would give it to a submit, unless there is no other.
  const keeps = pools.shared && pools.size > 1;
  let kept: PgConnection | undefined;
  let idle: NodeJS.Timeout | undefined;
  let tail: Promise<unknown> = Promise.resolve();
  let patienceMs = leastPatienceMs;
  let outage: { error: unknown } | undefined;
  let closed = false;

  function giveBack() {
    if (kept) pools.release(kept);
    kept = undefined;
  }

  async function serve<T>(work: (connection: PgConnection, patienceMs: number) => Promise<T>): Promise<T> {
    clearTimeout(idle);
    if (kept?.broken) giveBack();
    kept ??= await pools.acquire("rounds").catch((error) => {
      outage = { error };
      throw error;
    });
    const connection = kept;
    try {
      const result = await work(connection, patienceMs);
      patienceMs = leastPatienceMs;
      return result;
    } finally {
      // A round that was slow, not cut off, must get through in the end.
      if (connection.timedOut) patienceMs = Math.min(patienceMs * 2, mostPatienceMs);
      if (keeps && !connection.broken) idle = setTimeout(giveBack, keepMs).unref();
      else giveBack();
    }
  }

  return {
    use<T>(work: (connection: PgConnection, patienceMs: number) => Promise<T>): Promise<T> {
      if (closed) return Promise.reject(closedError());
      const before = outage;
      const turn = () => {
        // Those who queued behind a failed connect share its fate, instead of each waiting for one more.
        if (outage !== before && outage?.error instanceof EvenkeelError) throw outage.error;
        return serve(work);
      };
      const result = tail.then(turn, turn);
      tail = result;
      return result;
    },
    async close(): Promise<void> {
      closed = true;
      await tail.catch(() => {});
      clearTimeout(idle);
      giveBack();
    },
  };
}
