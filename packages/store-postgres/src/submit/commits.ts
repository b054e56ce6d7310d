import { listOf } from "../database/arrays.js";
import { type Session, statement } from "../database/database.js";

const lookEveryMs = 10;
// Looks are rarer while commits come in a stream, since each hint costs a round, and for a transaction that stays
// open. In the end that one is left to the dispatchers' polling.
const lookRarelyEveryMs = 30;
const youngMs = 1_000;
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
  let isBusy = false;
  let isClosed = false;

  async function look(): Promise<void> {
    const xids = [...open.keys()];
    // After a failure the hint is dropped. Polling finds the jobs.
    const ended = await database.query(findEnded, [listOf(xids)]).catch(() => undefined);
    for (const xid of ended?.map((row) => row.xid) ?? xids) open.delete(xid);
    isBusy = (ended?.length ?? 0) > 2;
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
    const isYoung = leastAgeMs < youngMs;
    timer = setTimeout(lookAgain, isYoung && !isBusy ? lookEveryMs : lookRarelyEveryMs);
    // A program that commits and has nothing more to do stays for its hint, but not for a prepared transaction.
    if (!isYoung) timer.unref();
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
