import type { Duration } from "../checks/duration.js";
import type { Size } from "../jobs/status.js";

export interface HistoryQuery {
  /** The range is widened to whole steps, which count from midnight UTC. Default: an hour before `to`. */
  from?: Date | string;
  /** The end, which is not included. Default: now. */
  to?: Date | string;
  /** Whole minutes, such as "5m" or "1h", for up to 3,000 steps. Default: a round one that gives at most 200. */
  step?: Duration | "minute" | "hour" | "day";
  /** With none of these three, the history is that of the whole system. */
  tenant?: string | readonly string[];
  queue?: string;
  size?: Size;
  /** A series for each of the `top` lanes or tenants that had the most slot time, in place of one for them all. */
  by?: "lane" | "tenant";
  /** With `by`: 10 by default, and 50 at most. */
  top?: number;
}

export const holds = ["turn", "cap", "key", "pause", "noWorker"] as const;

/**
 * What kept due jobs from starting:
 * - `turn`: every slot was taken.
 * - `cap`: the tenant's cap or rate, or its tier's `totalCap`.
 * - `key`: a lock, a concurrency limit or a rate limit, also one that was throttled or paused.
 * - `pause`: the tenant, the queue or the job type was paused.
 * - `noWorker`: no live worker took the queue and size.
 */
export type Hold = (typeof holds)[number];

/** What happened in `stepMs` from `at`. */
export interface HistoryPoint {
  at: Date;
  /** The query's step, or more where the history has grown coarser than that with age. */
  stepMs: number;
  /** With `by: "tenant"`. */
  tenant?: string;
  /** With `by: "lane"`. */
  queue?: string;
  size?: Size;
  /** The most due jobs that were seen waiting. Over several lanes or tenants, the sum of their peaks. */
  backlog: number;
  /** The most jobs that were seen running, in the same way. */
  running: number;
  /** Attempts that started. Each counts at its first heartbeat, or at its end if that comes first. */
  started: number;
  /** Attempts that succeeded or failed. */
  finished: number;
  /** Those of them that failed, whether or not a retry followed. */
  failed: number;
  slotMs: number;
  /**
   * A tenant's part, by weight, of the slot time that went to the tenants that were waiting for their turn. While it
   * is not one of those, it is entitled to what it uses. So `slotMs` is lower only when others had its turns.
   */
  entitledMs: number;
  /** From due to started, of the attempts that started, to within a tenth. Null when none did. */
  waitP50Ms: number | null;
  waitP95Ms: number | null;
  /** For how long each cause held a job back. Causes can overlap, and the times of several tenants or lanes add up. */
  heldMs: Record<Hold, number>;
  /** The longest of `heldMs`, or null when nothing was seen to wait. */
  heldBy: Hold | null;
}

export interface History {
  /** The range and the step that were used. */
  from: Date;
  to: Date;
  stepMs: number;
  /** Oldest first. A step in which nothing was due or ran has no point. */
  points: HistoryPoint[];
  /** One point over the whole range for each series, with the most slot time first. */
  totals: HistoryPoint[];
}
