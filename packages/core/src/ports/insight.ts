import type { Size } from "../jobs/status.js";
import type { OverviewStore } from "./overview.js";
import type { LaneStatus, ShareStatus } from "./summaries.js";

export type { LaneStatus, ShareStatus };

/** Summaries for operators. None counts the jobs themselves, and none takes the scheduler lock. */
export interface InsightStore {
  lanes(): Promise<LaneStatus[]>;
  /** The busiest shares of one lane: those that run jobs or wait to. */
  shares(lane: { queue: string; size: Size }, limit: number): Promise<LaneShares>;
  /** What is wrong with the database, and what is not. */
  diagnose(): Promise<Finding[]>;
  /** Without it, the dashboard cannot be used. */
  readonly overview?: OverviewStore;
}

export interface RepairStore {
  /** Mends what `diagnose` finds wrong with the counts, and says what that was. It is safe beside running dispatchers. */
  repair(): Promise<Finding>;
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

export interface Finding {
  check: string;
  level: "ok" | "warn" | "fail";
  /** Names the cause and the remedy. */
  message: string;
}
