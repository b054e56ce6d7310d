import type { Size } from "../jobs/status.js";

/** Summaries for operators. None counts the jobs themselves, and none takes the scheduler lock. */
export interface InsightStore {
  lanes(): Promise<LaneStatus[]>;
  /** The busiest shares of one lane: those that run jobs or wait to. */
  shares(lane: { queue: string; size: Size }, limit: number): Promise<LaneShares>;
  /** What is wrong with the database, and what is not. */
  diagnose(): Promise<Finding[]>;
}

export interface RepairStore {
  /** Mends what `diagnose` finds wrong with the counts, and says what that was. It is safe beside running dispatchers. */
  repair(): Promise<Finding>;
}

export interface LaneStatus {
  queue: string;
  size: Size;
  paused: boolean;
  scheduled: number;
  ready: number;
  blocked: number;
  running: number;
  /** Ready jobs that could start now, after caps, rates and pauses. */
  runnable: number;
  /** Live workers that can take the lane's jobs, and their slots. */
  workers: number;
  slots: number;
}

/** Both `servedMs` only rise while the lane and the tenant are in use: a share of a period is the ratio of their growth between two readings. */
export interface LaneShares {
  at: Date;
  servedMs: number;
  /** Of all tenants that run jobs in the lane or could, listed or not. */
  totalWeight: number;
  activeTenants: number;
  shares: ShareStatus[];
}

export interface ShareStatus {
  tenant: string;
  tier: string;
  /** What the tenant adds to `totalWeight`. */
  weight: number;
  servedMs: number;
  ready: number;
  running: number;
  backlog: number;
  /** A moving average of its jobs' time in `ready`. */
  waitMs: number;
  /** What keeps its ready jobs from starting, if anything but their turn. */
  limitedBy: "tenant_cap" | "tier_cap" | "tenant_rate" | "tenant_paused" | null;
}

export interface Finding {
  check: string;
  level: "ok" | "warn" | "fail";
  /** Names the cause and the remedy. */
  message: string;
}
