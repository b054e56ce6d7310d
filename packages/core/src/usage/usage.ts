import type { Size } from "../jobs/status.js";

export const usageFields = ["tenant", "name", "queue", "size"] as const;
export type UsageField = (typeof usageFields)[number];

export const usagePeriods = ["hour", "day", "month"] as const;
export type UsagePeriod = (typeof usagePeriods)[number];

export interface UsageQuery {
  /**
   * An instant, or a day or month such as "2030-01-31" or "2030-01", which begins at midnight in `timeZone`. The range
   * is widened to whole quarters of an hour. Default: the start of the month in which the range ends.
   */
  from?: Date | string;
  /** The end, which is not included. Default: now. */
  to?: Date | string;
  /** Any of the fields, and at most one period. With none, one row has the total. Default: `["tenant"]`. */
  by?: readonly (UsageField | UsagePeriod)[];
  /** An IANA name, such as "Asia/Kolkata". Default: "UTC". */
  timeZone?: string;
  tenant?: string | readonly string[];
  name?: string;
  queue?: string;
  /** Rows in a page: 10,000 by default and at most. */
  limit?: number;
  /** The `next` of the page before. */
  after?: string;
}

export interface UsageTotals {
  /** Attempts that ended, in any way. One that was prefetched and never started does not count. */
  attempts: number;
  succeeded: number;
  /** Attempts that threw, timed out, ran out of memory, were lost or were discarded, whether or not a retry followed. */
  failed: number;
  slotMs: number;
  /** Measured only under process isolation. */
  cpuMs: number;
  /** What was added to the jobs' own `costMs`. */
  costMs: number;
}

/** It has the fields that `by` names. Periods are in the query's `timeZone`. */
export interface UsageRow extends UsageTotals {
  /** Its start, such as "2030-01-31T09:00:00+05:30". */
  hour?: string;
  /** Such as "2030-01-31". */
  day?: string;
  /** Such as "2030-01". */
  month?: string;
  tenant?: string;
  name?: string;
  queue?: string;
  size?: Size;
}

export interface UsagePage {
  /** By period, tenant, name, queue and size. A group with no usage has no row. */
  rows: UsageRow[];
  next: string | null;
}
