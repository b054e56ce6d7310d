import { sizes } from "../../jobs/status.js";
import type { Credit } from "../../ports/rounds.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Lane } from "../ledger/records.js";

/** Prefer-Fit: the worker's queues in its order, and in each its own size, then the smaller ones. */
export function lanesFor(ledger: Ledger, { queues, size }: Credit): Lane[] {
  const fitting = sizes.slice(0, sizes.indexOf(size) + 1).reverse();
  return queues.flatMap((name) => {
    const queue = ledger.queues.get(name);
    return !queue || queue.paused ? [] : fitting.flatMap((each) => queue.lanes.get(each) ?? []);
  });
}

/** How the credits would fall on lanes if every ready job could run: a guess at whose shares to load first. */
export function likelyLanes(ledger: Ledger, credits: readonly Credit[]): Map<Lane, number> {
  const counts = new Map<Lane, number>();
  for (const credit of credits) {
    let left = credit.count;
    for (const lane of lanesFor(ledger, credit)) {
      const counted = counts.get(lane) ?? 0;
      const taken = Math.min(left, lane.ready - counted);
      if (taken > 0) counts.set(lane, counted + taken);
      left -= taken;
    }
  }
  return counts;
}

/** A tag that no runnable share of the lane is below, in the ledger or out of it. */
export function lowestTag(lane: Lane): bigint {
  const { loadedTo } = lane;
  let lowest = loadedTo === "all" ? undefined : (loadedTo?.tag ?? lane.lowestTag);
  for (const share of lane.shares) {
    if (share.runnable && (lowest === undefined || share.tag < lowest)) lowest = share.tag;
  }
  return lowest ?? lane.virtualNow;
}
