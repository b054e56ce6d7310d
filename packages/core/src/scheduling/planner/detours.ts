import type { Ledger } from "../ledger/ledger.js";
import type { Job, Share } from "../ledger/records.js";
import { readyAt } from "../ledger/window.js";
import { pauseOf } from "../lifecycle/pauses.js";

/** By share: its first ready jobs that are not paused. The store fills the lists, with up to `count` jobs each. */
export interface DetourNeed {
  count: number;
  found: Map<Share, Job[]>;
}

/** A shorter backlog is simply set aside by the planner, as it meets the jobs. */
const deepBacklog = 250;

/**
 * The share's first job belongs to a type whose pause is still being swept, and any number more may follow it. Setting
 * them aside takes a write for each, so until that is done the planner takes a detour to the jobs behind them.
 */
export function isBuried(ledger: Ledger, share: Share): boolean {
  if (ledger.typePauses.size === 0 || share.ready <= deepBacklog) return false;
  const head = readyAt(share, 0);
  const pause = head && pauseOf(ledger, head);
  return pause?.paused === true && pause.sweep !== null;
}

/** The detours of one round. */
export class Detours {
  readonly #found = new Map<Share, Job[]>();

  constructor(private readonly ledger: Ledger) {}

  /** Undefined once the share's detour is known. One need covers all the buried shares of the lane. */
  need(share: Share, count: number): DetourNeed | undefined {
    if (this.#found.has(share)) return undefined;
    const buried = share.lane.shares.filter(
      (each) => each.runnable && !this.#found.has(each) && isBuried(this.ledger, each),
    );
    const found = new Map(buried.map((each) => [each, [] as Job[]]));
    for (const [each, jobs] of found) this.#found.set(each, jobs);
    return { count, found };
  }

  /** Those of the share's detour that are left. */
  jobsOf(share: Share): Job[] {
    const jobs = this.#found.get(share) ?? [];
    while (jobs[0] && jobs[0].state !== "ready") jobs.shift();
    return jobs;
  }
}
