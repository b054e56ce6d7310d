import type { Rate, Starts } from "../fairness/rate.js";

/** A lane at one moment, as far as a bounded read shows it. */
export interface LaneView {
  nowMs: number;
  /** Of the workers that serve it. */
  slots: number;
  /** Whether those workers have lately run jobs of other lanes. */
  isShared: boolean;
  /** Their slots that other lanes hold now. */
  slotsElsewhere: number;
  turnaroundMs: number;
  ready: number;
  totalWeight: number;
  activeShares: number;
  /** Those that are asked about, that are next in turn, that run anything or have done so lately. */
  shares: ShareView[];
  /** Whether every share that is waiting its turn is among them. */
  isWhole: boolean;
  /** The attempts that hold a slot, and those that have ended since `sinceMs`. */
  attempts: AttemptView[];
  sinceMs: number;
  /** Jobs that a worker has, and has not started. */
  prefetched: number;
}

export interface ShareView {
  tenant: string;
  /** Its tag above the lane's clock, in milliseconds for each unit of weight. */
  tagMs: number;
  weight: number;
  /** What it adds to the lane's total weight. */
  countedWeight: number;
  runnable: boolean;
  paused: boolean;
  ready: number;
  running: number;
  averageCostMs: number | null;
  cap: number | null;
  /** The tenant's jobs in other lanes, which use up its cap too. */
  runningElsewhere: number;
  rate: Rate | null;
  starts: Starts;
  /** The tenant's lanes with ready jobs, which divide its rate between them. */
  busyLanes: number;
  tier: string;
  totalCap: number | null;
  tierRunning: number;
}

export interface AttemptView {
  tenant: string;
  startedAtMs: number;
  finishedAtMs: number | null;
}

/** The slots that the attempts have held on average, from `sinceMs` to `nowMs`. */
export function slotsHeld(attempts: readonly AttemptView[], sinceMs: number, nowMs: number): number {
  const heldMs = ({ startedAtMs, finishedAtMs }: AttemptView) =>
    Math.max(0, (finishedAtMs ?? nowMs) - Math.max(startedAtMs, sinceMs));
  return sum(attempts, heldMs) / Math.max(1, nowMs - sinceMs);
}

export function sum<Item>(items: readonly Item[], amount: (item: Item) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}
