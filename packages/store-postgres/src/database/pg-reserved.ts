import { EvenkeelError } from "@evenkeel/core";
import { closedError } from "./failures.js";
import type { PgConnection } from "./pg-connection.js";
import type { PgPools } from "./pg-pools.js";

const leastPatienceMs = 4_000;
const mostPatienceMs = 64_000;
const keepMs = 5_000;

/** `onSent` lets a caller that overlaps go next, while this one still waits for its answers. */
type Work<T> = (connection: PgConnection, patienceMs: number, onSent: () => void) => Promise<T>;

/** The connection for rounds. It is opened on first use, and serves its callers in order. */
export function reserveConnection(pools: PgPools) {
  // Our own pool keeps it for us. The application's would give it to a submit, unless there is no other.
  const keeps = pools.shared && pools.size > 1;
  let kept: PgConnection | undefined;
  let idle: NodeJS.Timeout | undefined;
  let allEnded: Promise<unknown> = Promise.resolve();
  let allSent = allEnded;
  let users = 0;
  let patienceMs = leastPatienceMs;
  let outage: { error: unknown } | undefined;
  let closed = false;

  function giveBack() {
    if (kept) pools.release(kept);
    kept = undefined;
  }

  async function serve<T>(work: Work<T>, onSent: () => void): Promise<T> {
    clearTimeout(idle);
    if (kept?.broken && users === 0) giveBack();
    kept ??= await pools.acquire("rounds").catch((error) => {
      outage = { error };
      throw error;
    });
    const connection = kept;
    users += 1;
    try {
      const result = await work(connection, patienceMs, onSent);
      patienceMs = leastPatienceMs;
      return result;
    } finally {
      // A round that was slow, not cut off, must get through in the end.
      if (connection.timedOut) patienceMs = Math.min(patienceMs * 2, mostPatienceMs);
      if (--users === 0) {
        if (keeps && !connection.broken) idle = setTimeout(giveBack, keepMs).unref();
        else giveBack();
      }
    }
  }

  return {
    use<T>(overlaps: boolean, work: Work<T>): Promise<T> {
      if (closed) return Promise.reject(closedError());
      const before = outage;
      const earlier = allEnded;
      const myTurn = overlaps ? allSent : allEnded;
      let onSent = () => {};
      allSent = new Promise<void>((resolve) => {
        onSent = resolve;
      });
      const result = myTurn.then(() => {
        // Those who queued behind a failed connect share its fate, instead of each waiting for one more.
        if (outage !== before && outage?.error instanceof EvenkeelError) throw outage.error;
        return serve(work, onSent);
      });
      allEnded = result.then(onSent, onSent).then(() => earlier);
      return result;
    },
    async close(): Promise<void> {
      closed = true;
      await allEnded;
      clearTimeout(idle);
      giveBack();
    },
  };
}
