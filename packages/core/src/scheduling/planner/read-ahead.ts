import type { Job, Share } from "../ledger/records.js";
import { knownReady } from "../ledger/window.js";

/** A read that is sent with one round serves the round after the next, so a share needs this many rounds' jobs in hand. */
const roundsInHand = 4;

/**
 * How many of their first ready jobs to have loaded, for the shares that would soon run out at the pace of
 * `started`. Like the forecast, it only saves waiting for a read, and never changes who is served.
 */
export function jobsToReadAhead(started: readonly Job[], allowance: number): Map<Share, number> {
  const paces = new Map<Share, number>();
  for (const { share } of started) paces.set(share, (paces.get(share) ?? 0) + 1);
  const counts = new Map<Share, number>();
  for (const [share, pace] of paces) {
    // In a lane too crowded to load, a share's next turn is far off.
    if (share.lane.loadedTo !== "all") continue;
    const least = roundsInHand * (pace + 1);
    const wanted = Math.min(4 * least, share.ready, allowance);
    if (knownReady(share) < Math.min(least, wanted)) counts.set(share, wanted);
  }
  return counts;
}
