import type { JobEvent } from "../jobs/event.js";
import type { JobQuery } from "../jobs/filter.js";
import type { NewJob, SubmitResult } from "../jobs/new-job.js";
import type { NewSchedule, Schedule } from "../jobs/schedule.js";
import type { JobOutlook, JobStatus } from "../jobs/status.js";
import type { Queue, Tenant, TenantSettings, Tier, TierSettings } from "../tenants/tenant.js";
import type { StorePage, Transaction } from "./arguments.js";
import type { GiveWayStore } from "./giving-way.js";
import type { InsightStore, RepairStore } from "./insight.js";
import type { JobTypeStore } from "./job-types.js";
import type { KeyStore } from "./keys.js";
import type { LeaderStore } from "./leaders.js";
import type { LogStore } from "./logs.js";
import type { RoundStore } from "./rounds.js";
import type { StepStore } from "./steps.js";
import type { ProcessIdentity } from "./summaries.js";
import type { UsageStore } from "./usage.js";
import type { Wakeups } from "./wakeups.js";

export type { ProcessIdentity, StorePage, Transaction };

/** The only truth, cut by role. Arguments have passed their checks; every rejection is an `EvenkeelError`. */
export interface Store {
  /** Brings the schema up to date, and names the migrations that this call applied. */
  migrate(): Promise<{ applied: string[] }>;
  /**
   * Rejects with `unavailable`, with `schema_mismatch`, or with `invalid_config` when the pool cannot hold
   * what the store reserves and `connections` more.
   */
  check(needs?: { connections?: number }): Promise<void>;
  close(): Promise<void>;
  readonly submits: SubmitStore;
  readonly rounds: RoundStore;
  readonly jobs: JobReadStore;
  readonly changes: JobChangeStore;
  readonly tenants: TenantStore;
  readonly tiers: TierStore;
  readonly queues: QueueStore;
  /** Without it, job types cannot be listed or paused. */
  readonly jobTypes?: JobTypeStore;
  /** Without it, keys cannot be listed or changed. */
  readonly keys?: KeyStore;
  readonly schedules: ScheduleStore;
  readonly processes: ProcessStore;
  /** Without it no replica leads, and all take turns. */
  readonly leaders?: LeaderStore;
  /** Without it, what a handler logs reaches only its worker's logger. */
  readonly logs?: LogStore;
  /** Without it, `client.once` is refused. */
  readonly once?: OnceStore;
  /** Without it, steps, children and notifications are refused. */
  readonly steps?: StepStore;
  /** Without it no attempt gives way, and a `preemptible` job is refused. */
  readonly givingWay?: GiveWayStore;
  /** Without it, usage and history are refused. */
  readonly usage?: UsageStore;
  readonly outbox: OutboxStore;
  readonly sinks: SinkStore;
  readonly upkeep: UpkeepStore;
  readonly insight: InsightStore;
  readonly wakeups: Wakeups;
  readonly repairs?: RepairStore;
}

export interface OnceStore {
  /**
   * Marks `name` as done for the job, in `tx`. True unless a mark has committed, for which it waits if need be, and
   * null when there is no such job. No round waits for `tx`, and a mark goes when its job does.
   */
  claim(jobId: string, name: string, tx: Transaction): Promise<boolean | null>;
}

export interface SubmitStore {
  /** The store keeps a job's `tags`, and its reads obey a query's `tag`. Without this, both are refused. */
  readonly canTag?: boolean;
  /** The store submits a job's `onFailure` as that job fails. Without this, such a job is refused. */
  readonly canRunOnFailure?: boolean;
  /** The store keeps a job's `atMostOnce`, and its rounds obey it. Without this, such a job is refused. */
  readonly canRunAtMostOnce?: boolean;
  /** The store obeys a job's `rateLimits`, and a list in its `concurrency`. Without this, both are refused. */
  readonly canLimitRates?: boolean;
  /**
   * All or nothing, with results in input order. A repeat with the same `requestId` (see `newRequestId`) adds
   * no job. Refuses with `backlog_full`, or with `conflict` for a deleted tenant, and leaves `tx` usable. A
   * serialization failure or a deadlock in `tx` is passed on as `tx` threw it.
   */
  submit(
    jobs: readonly NewJob[],
    options?: { tx?: Transaction; requestId?: string },
  ): Promise<SubmitResult[]>;
}

export interface JobReadStore {
  /** Its reads obey a query's `worker`. Without this, that is refused. */
  readonly canFindByWorker?: boolean;
  /** Null for any text that is not the id of a retained job. */
  get(id: string): Promise<JobStatus | null>;
  /** As much of `get` as a wait needs to begin, at a small part of its cost. */
  glance?(id: string): Promise<{ tenant: string; isFinished: boolean } | null>;
  /** Of a job that `get` has just shown as `ready`, at a bounded cost. It need not consider a pause or a key. */
  outlook?(id: string): Promise<JobOutlook>;
  /** A page may be short of `limit`, to bound its bytes. Only a null `next` is the end. */
  list(
    query: JobQuery,
    page: StorePage & { order: "oldest" | "newest" },
  ): Promise<{ jobs: JobStatus[]; next: string | null }>;
  /** Like `list`, oldest first, with ids alone. */
  ids(query: JobQuery, page: StorePage): Promise<{ ids: string[]; next: string | null }>;
  count(query: JobQuery): Promise<number>;
}

/** Each takes up to `limits.pageSize` ids, skips those it does not apply to, and returns those it changed. */
export interface JobChangeStore {
  /** Ends waiting jobs, and asks running ones to stop. */
  cancel(ids: readonly string[]): Promise<string[]>;
  /** Reopens failed and cancelled jobs. */
  retry(ids: readonly string[]): Promise<string[]>;
  /** Makes scheduled jobs due. */
  runNow?(ids: readonly string[]): Promise<string[]>;
  /** Removes finished jobs, with their keys. */
  delete(ids: readonly string[]): Promise<string[]>;
}

export interface TenantStore {
  get(id: string): Promise<Tenant | null>;
  /** By id. `prefix` and `ids` narrow the list. */
  list(
    page: StorePage & { prefix?: string; ids?: readonly string[] },
  ): Promise<{ tenants: Tenant[]; next: string | null }>;
  /** Creates the tenant, or changes the fields given. An unknown tier is `invalid_input`. */
  set(id: string, settings: Partial<TenantSettings>): Promise<Tenant>;
  /** Refuses the tenant's submits and starts none of its jobs from now on. `upkeep.purge` does the rest. */
  delete(id: string): Promise<boolean>;
}

export interface TierStore {
  /** It keeps and enforces a tier's `totalCap`. Without this it is never given one. */
  readonly hasTotalCap?: boolean;
  list(): Promise<Tier[]>;
  /** Changes the fields given. A new tier needs a weight. */
  set(name: string, settings: Partial<TierSettings>): Promise<Tier>;
}

export interface QueueStore {
  list(): Promise<Queue[]>;
  setPaused(name: string, paused: boolean): Promise<Queue>;
}

export interface ScheduleStore {
  /** A bad `cron` or `timeZone` is `invalid_input`. `fromMs` is where the reply's `nextRuns` start. */
  set(schedule: NewSchedule, options?: { fromMs?: number }): Promise<Schedule>;
  get(tenant: string, key: string, options?: { fromMs?: number }): Promise<Schedule | null>;
  list(
    page: StorePage & { tenants?: readonly string[] },
  ): Promise<{ schedules: Schedule[]; next: string | null }>;
  delete(tenant: string, key: string): Promise<boolean>;
  /** Submits a batch of due ticks, each once however many replicas call this. */
  fire(): Promise<{ fired: number; more: boolean; nextDueMs: number | null }>;
}

export interface ProcessStatus extends ProcessIdentity {
  startedAt: Date;
  seenAt: Date;
  running: number;
  /** The ids of its running jobs, up to 100. */
  jobs: string[];
}

export interface ProcessStore {
  /** Registers the processes, or keeps them alive, for `ttlMs`. */
  beat(processes: readonly ProcessIdentity[], ttlMs: number): Promise<void>;
  remove(ids: readonly string[]): Promise<void>;
  /** The living. */
  list(): Promise<ProcessStatus[]>;
  /** Removes the dead, and counts them. */
  prune(): Promise<number>;
}

/** A cursor is an event's id, or "0" for the time before the first. Cursors are decimal and rise by one. */
export interface OutboxStore {
  /** `oldest` is the earliest cursor that `read` still takes, and `latest` the newest event's. */
  bounds(): Promise<{ oldest: string; latest: string }>;
  /**
   * Up to `limit` events after a cursor, in commit order. `cursor` is where to go on: it also passes the
   * events of deleted tenants. Rejects with `cursor_expired`, or `invalid_input` for what is no cursor.
   */
  read(after: string, limit: number): Promise<{ events: JobEvent[]; cursor: string; more: boolean }>;
}

export interface SinkStatus {
  name: string;
  cursor: string;
  /** The replica that serves it now. */
  owner: string | null;
  lagEvents: number;
  /** The age of its oldest undelivered event. */
  lagMs: number;
  lastError: string | null;
}

/** What the relay keeps for one sink. `memo` is the sink's own note, stored with its cursor. */
export interface SinkPosition {
  cursor: string;
  memo: string | null;
}

export interface SinkStore {
  /** Takes or renews the right to serve a sink; null when another owner has it. A new sink starts at the oldest event. */
  claim(name: string, owner: string, ttlMs: number): Promise<SinkPosition | null>;
  /** Stores the fields given. The cursor may move back. False, with no change, when `owner` has lost the sink. */
  save(
    name: string,
    owner: string,
    update: Partial<SinkPosition> & { lastError?: string | null },
  ): Promise<boolean>;
  release(name: string, owner: string): Promise<void>;
  list(): Promise<SinkStatus[]>;
}

export interface RetentionMs {
  succeeded: number;
  cancelled: number;
  failed: number;
  events: number;
  /** Of usage and history. Without it, none is removed or made coarser. */
  usage?: number;
}

/** Each call does one bounded batch. */
export interface UpkeepStore {
  /** Removes old finished jobs, their keys, and old events that no sink in use still needs. */
  retain(retention: RetentionMs): Promise<{ jobs: number; events: number; more: boolean }>;
  /** Cancels and removes what deleted tenants left: jobs, schedules and events. */
  purge(): Promise<{ more: boolean }>;
}
