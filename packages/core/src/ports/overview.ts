import type { JobState, Size } from "../jobs/status.js";
import type { Tenant } from "../tenants/tenant.js";
import type { History, HistoryPoint } from "../usage/history.js";
import type { LaneStatus, ProcessIdentity, ShareStatus } from "./summaries.js";

/** What the dashboard reads beyond the service. Each read is bounded, and none takes the scheduler lock. */
export interface OverviewStore {
  /** The clock that every stored time follows. */
  now(): Promise<Date>;
  lanes(): Promise<LaneHealth[]>;
  /** The shares of one lane that have the most jobs, and those of `including`. */
  shares(lane: Lane, limit: number, including: readonly string[]): Promise<LaneStanding>;
  /** Jobs that failed for good in the last `withinMs`, by name. */
  failures(withinMs: number): Promise<RecentFailures>;
  /** The troubled come first. A process that ended without a goodbye is listed for an hour. */
  processes(page: { offset: number; limit: number }): Promise<ProcessOverview>;
  /** Unlike `tenants.list`, both of these know a tenant that has only a schedule. */
  tenants(search: TenantSearch): Promise<{ tenants: Tenant[]; total: number }>;
  tenant(id: string): Promise<TenantStanding | null>;
  /** In the order of `schedules`. */
  scheduleOutcomes(schedules: readonly { tenant: string; key: string }[]): Promise<ScheduleOutcome[]>;
}

export interface Lane {
  queue: string;
  size: Size;
}

export interface LaneHealth extends LaneStatus {
  /** The ready job that has been due longest, among the tenants that only wait for their turn. */
  oldest: { jobId: string; tenant: string; waitMs: number } | null;
  /** The time since a job last started, as far as running and just finished jobs tell. */
  sinceStartMs: number | null;
  /** What the lane's workers are running, in any lane. */
  workersRun: (Lane & { running: number })[];
  /** Jobs that come back because the worker that took them has no handler, by name. */
  unhandled: { name: string; jobs: number }[];
}

export interface ShareStanding extends Lane, Omit<ShareStatus, "servedMs" | "waitMs"> {
  /** Its cap on running jobs, over all lanes. */
  cap: number | null;
  hasRate: boolean;
  /** Its tier has a `totalCap`. */
  hasTotalCap: boolean;
  /** How long its oldest ready job has been due. */
  oldestWaitMs: number | null;
}

export interface LaneStanding {
  totalWeight: number;
  activeTenants: number;
  shares: ShareStanding[];
}

/** A lane's shares as they stand, joined with its history. */
export interface LaneReport extends Omit<LaneStanding, "shares"> {
  /** `now` is null for a tenant that the lane has forgotten, and `total` for one that the range has not seen. */
  shares: { tenant: string; now: ShareStanding | null; total: HistoryPoint | null }[];
  lane: History;
  /** A series for each of the few tenants that had the most slot time. */
  leaders: History;
}

export interface TenantStanding extends Tenant {
  shares: ShareStanding[];
}

export interface RecentFailures {
  types: {
    name: string;
    failed: number;
    tenants: number;
    lastJobId: string;
    lastAt: Date;
    lastCause: string;
  }[];
  /** There were too many to count, so these are the latest. */
  isPartial: boolean;
}

export const processHealths = ["silent", "gone", "live"] as const;

export interface ProcessHealth extends ProcessIdentity {
  /** "silent" has missed a heartbeat, and "gone" has been silent for a whole lease. */
  health: (typeof processHealths)[number];
  startedAt: Date;
  seenAt: Date;
  /** How many jobs it runs, or ran when it fell silent. `jobs` has up to 100 of them. */
  running: number;
  jobs: { id: string; name: string; tenant: string; state: JobState }[];
}

export interface ProcessOverview {
  workers: ProcessHealth[];
  dispatchers: ProcessHealth[];
  /** Of all workers, listed or not. `slots` and `running` are those of the live ones. */
  totals: Record<ProcessHealth["health"] | "slots" | "running", number>;
}

export const tenantOrders = ["id", "backlog", "running", "usage"] as const;

export interface TenantSearch {
  /** Words that an id must all contain, in any case and with or without accents. */
  text: string;
  /** All but "id" put the most first. */
  order: (typeof tenantOrders)[number];
  /** Only these. */
  ids?: readonly string[];
  offset: number;
  limit: number;
}

export const skipCauses = ["backlog_full", "overlap", "missed", "broken"] as const;
export type SkipCause = (typeof skipCauses)[number];

export interface ScheduleOutcome {
  /** Null when it has had no job, or that job has been removed. */
  lastJobState: JobState | null;
  /** The latest tick that gave no job. */
  lastSkip: { at: Date; cause: SkipCause } | null;
}
