import type { Contender } from "./contenders.js";
import type { ShareView } from "./lane-view.js";
import { openingsOf, type Pool, type Running } from "./pool.js";

export function capPool({ share, running, rival }: Contender): Pool | null {
  if (share.cap === null) return null;
  return { openings: underLimit(share.cap - share.runningElsewhere, running, rival.jobMs), rivals: [] };
}

export function tierPool(own: Contender, others: readonly Contender[]): Pool | null {
  const { tier, totalCap, tierRunning } = own.share;
  if (totalCap === null) return null;
  const fellows = others.filter(({ share }) => share.tier === tier);
  const running = [own, ...fellows].flatMap((each) => each.running);
  const elsewhere = Math.max(0, tierRunning - running.length);
  return {
    openings: underLimit(totalCap - elsewhere, running, own.rival.jobMs),
    // Tags in the lane say nothing of the turns for a seat, so each fellow is taken to be half a job ahead.
    rivals: fellows.map(({ rival }) => ({
      ...rival,
      leadMs: -rival.jobMs / rival.weight / 2,
      isExact: false,
      seats: undefined,
    })),
  };
}

function underLimit(limit: number, running: readonly Running[], jobMs: number): Pool["openings"] {
  return openingsOf(limit, Math.max(0, limit - running.length), running, jobMs);
}

/** Each start makes room for another, one period later. */
export function waitForRate({ rate, starts, busyLanes }: ShareView, ahead: number, nowMs: number): number {
  if (!rate) return 0;
  const before = ahead * busyLanes;
  const periodsMs = Math.floor(before / rate.limit) * rate.per;
  let newer = rate.limit - (before % rate.limit);
  for (const [atMs, count] of starts.toReversed()) {
    newer -= count;
    if (newer <= 0) return periodsMs + Math.max(0, atMs + rate.per - nowMs);
  }
  return periodsMs;
}
