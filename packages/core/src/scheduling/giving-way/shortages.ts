import type { Ledger } from "../ledger/ledger.js";
import type { Share } from "../ledger/records.js";
import { waitedMs } from "../lifecycle/attempts.js";
import { maxAsked } from "./choose.js";
import { type BusyWorker, Pool, serves } from "./pool.js";

/** A ready job may yet find its key taken, and must not hide those behind it. */
const spareJobs = 8;

/** The shares that are short of slots, each with the number of its first jobs that might take one. */
export function shortShares(ledger: Ledger, workers: readonly BusyWorker[]): Map<Share, number> {
  const short = new Map<Share, number>();
  for (const { paused, lanes } of ledger.queues.values()) {
    for (const lane of paused ? [] : lanes.values()) {
      if (lane.loadedTo === null || lane.ready === 0 || !workers.some((each) => serves(each, lane))) continue;
      const pool = new Pool(ledger, lane, workers);
      for (const share of lane.shares) {
        if (!pool.isShort(share)) continue;
        short.set(share, Math.min(maxAsked, Math.ceil(-pool.excess(share.account))) + spareJobs);
      }
    }
  }
  return short;
}

/**
 * For how long shares have been short. An old job does not prove that: its tenant may have had its share, or been
 * paused, until a moment ago. So each look is compared with the one before.
 */
export class Shortages {
  #sinceMs = new Map<number, number>();
  #lookedAtMs = -Infinity;

  /** Takes the shares that are short now, with their first jobs loaded, and says how long each has waited. */
  look(ledger: Ledger, short: Iterable<Share>): Map<Share, number> {
    const sinceMs = new Map<number, number>();
    const waits = new Map<Share, number>();
    for (const share of short) {
      const atMs = this.#sinceMs.get(share.id) ?? this.#lookedAtMs;
      sinceMs.set(share.id, atMs);
      const oldestMs = Math.max(0, ...share.window.map((job) => waitedMs(ledger, job)));
      waits.set(share, Math.min(oldestMs, ledger.nowMs - atMs));
    }
    this.#sinceMs = sinceMs;
    this.#lookedAtMs = ledger.nowMs;
    return waits;
  }
}
