import { listOf } from "../database/arrays.js";
import { type Session, statement } from "../database/database.js";

const lookEveryMs = 10;
// A transaction that stays open is looked at less often, and in the end is left to the dispatchers' polling.
const youngMs = 1_000;
const lookAtOldEveryMs = 25;
const forgetAfterMs = 60_000;

/**
 * Calls `onEnded` soon after a watched transaction has ended. A NOTIFY inside the transaction would do that too, but
 * it holds a lock on the whole server until the commit is on disk, so such commits could not share a flush, and it
 * cannot be prepared. One statement covers all that are watched, and none is sent while there are none.
 */
export function watchCommits(database: Session, onEnded: () => void) {
  /** When each transaction last submitted, by its id. */
  const open = new Map<string, number>();
  let timer: NodeJS.Timeout | undefined;
  let looking: Promise<void> | undefined;
  let isClosed = false;

  async function look(): Promise<void> {
    const xids = [...open.keys()];
    // After a failure the hint is dropped. Polling finds the jobs.
    const ended = await database.query(findEnded, [listOf(xids)]).catch(() => undefined);
    for (const xid of ended?.map((row) => row.xid) ?? xids) open.delete(xid);
    if (ended?.length) onEnded();
  }

  function schedule(): void {
    if (isClosed || timer || looking) return;
    let leastAgeMs = Infinity;
    for (const [xid, atMs] of open) {
      const ageMs = performance.now() - atMs;
      if (ageMs > forgetAfterMs) open.delete(xid);
      else leastAgeMs = Math.min(leastAgeMs, ageMs);
    }
    if (open.size === 0) return;
    const lookAgain = async () => {
      timer = undefined;
      looking = look();
      await looking;
      looking = undefined;
      schedule();
    };
    // A program that commits and has nothing more to do stays for its hint, but not for a prepared transaction.
    timer =
      leastAgeMs < youngMs
        ? setTimeout(lookAgain, lookEveryMs)
        : setTimeout(lookAgain, lookAtOldEveryMs).unref();
  }

  return {
    watch(xid: string): void {
      open.set(xid, performance.now());
      schedule();
    },
    /** Looks one last time. */
    async close(): Promise<void> {
      isClosed = true;
      clearTimeout(timer);
      await looking;
      if (open.size > 0) await look();
    },
  };
}

// A transaction that rolled back counts too, and costs one needless round.
const findEnded = statement<{ xid: string }>(`
  select xid::text from unnest($1::text::xid8[]) as xid where pg_visible_in_snapshot(xid, pg_current_snapshot())`);
