import { estimateMsOf } from "../fairness/estimates.js";
import { capRoom, weightNow } from "../fairness/standing.js";
import { compareRanks, service } from "../fairness/tags.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Lane, Rank, Share } from "../ledger/records.js";
import { Heap } from "./heap.js";

/**
 * How many of a lane's next `credits` each share is likely to get, judged without its jobs. It only decides
 * what to load: a wrong guess costs another read, and never changes who is served.
 */
export function forecast(
  ledger: Ledger,
  lane: Lane,
  credits: number,
  passedOver: ReadonlySet<Share>,
): Map<Share, number> {
  const entries = lane.shares
    .filter((share) => share.runnable && !passedOver.has(share) && isLoadedRank(lane, share))
    .map((share) => ({
      share,
      tag: share.tag,
      tierWeight: share.tierWeight,
      headSeq: share.headSeq,
      step: service(estimateMsOf(share, share.window[0]?.rules?.estCostMs), weightNow(ledger, share.account)),
      left: Math.min(share.ready, capRoom(ledger, share.account)),
    }));
  const heap = new Heap(entries, compareRanks);
  const counts = new Map<Share, number>();
  for (let spent = 0; spent < credits && heap.top; spent++) {
    const next = heap.top;
    counts.set(next.share, (counts.get(next.share) ?? 0) + 1);
    next.tag += next.step;
    next.left -= 1;
    if (next.left > 0) heap.topChanged();
    else heap.dropTop();
  }
  return counts;
}

/** Whether no share that is still only in the store could come before this rank. */
export function isLoadedRank({ loadedTo }: Lane, rank: Rank): boolean {
  return loadedTo === "all" || (loadedTo !== null && compareRanks(rank, loadedTo) <= 0);
}
