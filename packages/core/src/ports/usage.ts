import type { Size } from "../jobs/status.js";
import type { HistoryPoint } from "../usage/history.js";
import type { UsageField, UsageTotals } from "../usage/usage.js";

/** What is remembered of jobs after they have gone. Whatever charges a job records that in the same transaction. */
export interface UsageStore {
  /** The clock by which all of it is recorded. */
  nowMs(): Promise<number>;
  /** Every committed charge counts once. Ordered by period and then by the fields, as bytes. */
  usage(query: StoreUsageQuery): Promise<StoreUsageRow[]>;
  /** Oldest first. */
  history(query: StoreHistoryQuery): Promise<StorePoint[]>;
  /** Removes a deleted tenant's usage and history, and what its last jobs are yet to be charged. False if it had none. */
  erase(tenant: string): Promise<boolean>;
  /** One batch of upkeep, which also notes what waits now and why. Any number of replicas may call it. */
  record(): Promise<{ nextDueMs: number }>;
}

export interface StoreUsageQuery {
  /** Whole quarters of an hour, rising. Period n runs from the nth to the next. */
  boundsMs: readonly number[];
  by: readonly UsageField[];
  tenants?: readonly string[];
  name?: string;
  queue?: string;
  /** Of the first period, only the rows after this one are wanted. */
  after?: UsageGroup;
  limit: number;
}

/** A field that the query does not group by is empty. */
export type UsageGroup = Record<UsageField, string>;

export interface StoreUsageRow extends UsageGroup, UsageTotals {
  period: number;
}

export interface StoreHistoryQuery {
  fromMs: number;
  toMs: number;
  stepMs: number;
  tenants?: readonly string[];
  queue?: string;
  size?: Size;
  by?: "lane" | "tenant";
  top: number;
}

export interface StorePoint extends Omit<HistoryPoint, "waitP50Ms" | "waitP95Ms" | "heldBy"> {
  /** How many waits fell in each bucket, from the shortest. Bucket n > 0 begins at 2^((n - 1) / 4) ms. */
  waits: number[];
}
