import { type Contender, contendersOf } from "./contenders.js";
import { type LaneView, slotsHeld, sum } from "./lane-view.js";
import { capPool, tierPool, waitForRate } from "./limit-waits.js";
import { openingsOf, type Pool, type Rival, waitInPool } from "./pool.js";

/** A slot that a runnable job has not got after this long is not really on offer, as under a governor. */
const idleProofMs = 2_000;
/** Where the longest wait that fits what was read is over so many times the shortest, there is no estimate. */
const mostDoubt = 3;

/**
 * Estimates waits in one lane, supposing that its load stays as it is. A job waits for the slowest of its lane's slots,
 * its tier's seats, its tenant's cap and its tenant's rate.
 */
export class LaneOutlook {
  readonly #contenders: Contender[];
  readonly #usualJobMs: number | null;

  constructor(private readonly lane: LaneView) {
    ({ contenders: this.#contenders, usualJobMs: this.#usualJobMs } = contendersOf(lane));
  }

  /**
   * Gives the wait of the tenant's job that has `ahead` jobs before it, or null where there is no telling.
   * The first of those jobs has been ready for `headWaitMs`.
   */
  waitsOf(tenant: string, headWaitMs: number): (ahead: number) => number | null {
    const own = this.#contenders.find(({ share }) => share.tenant === tenant);
    if (!own || own.share.paused) return () => null;
    const others = this.#contenders.filter((each) => each !== own);
    const openings = this.#openings(own, headWaitMs);
    const seen = others.map(({ rival, share }) => ({ ...rival, leadMs: share.tagMs - own.share.tagMs }));
    const lanePools = this.#crowds(own).map((crowd) => ({
      openings,
      rivals: [...seen, ...this.#prefetched(), ...crowd],
    }));
    const limitPools = [tierPool(own, others), capPool(own)].filter((pool) => pool !== null);

    return (ahead) => {
      if (!own.isCostKnown && ahead > 0) return null;
      const turn = { ahead, jobMs: own.rival.jobMs, weight: own.rival.weight };
      const [least = Infinity, most = least] = lanePools.map((pool) => waitInPool(pool, turn));
      if (most > mostDoubt * least) return null;
      const waitMs = Math.max((least + most) / 2, ...limitPools.map((pool) => waitInPool(pool, turn)));
      // With no cost known, all that can be told is that a slot is free.
      if (waitMs === Infinity || (this.#usualJobMs === null && waitMs > 0)) return null;
      return Math.max(waitMs, waitForRate(own.share, ahead, this.lane.nowMs));
    };
  }

  #openings({ share, rival }: Contender, headWaitMs: number): Pool["openings"] {
    const { slots, slotsElsewhere, isShared, nowMs, sinceMs, attempts, prefetched, shares } = this.lane;
    const held = Math.max(0, sum(shares, (each) => each.running) - prefetched);
    const isLimited = share.cap !== null || share.rate !== null || share.totalCap !== null;
    const idle = !isLimited && headWaitMs > idleProofMs ? 0 : Math.max(0, slots - slotsElsewhere - held);
    // What the lane gets of workers that it shares swings from moment to moment, so it is taken over time.
    const isAveraged = isShared && headWaitMs >= rival.jobMs;
    const busy = isAveraged ? slotsHeld(attempts, Math.max(sinceMs, nowMs - headWaitMs), nowMs) : held;
    const running = this.#contenders.flatMap((each) => each.running);
    return openingsOf(Math.min(slots, idle + busy), idle, running, rival.jobMs);
  }

  /** A prefetched job has had its turn, and takes a slot before any that waits for one. */
  #prefetched(): Rival[] {
    const jobMs = this.#usualJobMs ?? 1;
    return [{ ...unlimited, weight: 1, leadMs: -Infinity, jobMs, readyMs: this.lane.prefetched * jobMs }];
  }

  /** The shares that were not read, as one rival: at the least and at the most that they could take. */
  #crowds(own: Contender): Rival[][] {
    const { shares, isWhole, activeShares, totalWeight, ready } = this.lane;
    const count = activeShares - shares.filter(({ countedWeight }) => countedWeight > 0).length;
    const weight = totalWeight - sum(shares, (share) => share.countedWeight);
    if (isWhole || count <= 0 || weight <= 0) return [[]];
    const jobMs = this.#usualJobMs ?? 1;
    const readyMs = Math.max(count, ready - sum(shares, (share) => share.ready)) * jobMs;
    // Their tags lie within one job of the front, and a tenant whose tag is below the job's runs a whole job.
    const leadMs =
      Math.min(...shares.filter((share) => share.runnable).map((share) => share.tagMs)) - own.share.tagMs;
    const leads = [leadMs, leadMs - (jobMs * count) / weight];
    return leads.map((each) => [{ ...unlimited, weight, leadMs: each, jobMs, readyMs }]);
  }
}

const unlimited = { isExact: false, recentSlots: 0, mostSlots: Infinity };
