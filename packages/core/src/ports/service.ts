import type { Duration } from "../checks/duration.js";
import type { JobEvent } from "../jobs/event.js";
import type { BulkOptions, BulkResult, JobFilter, JobPage, Page } from "../jobs/filter.js";
import type { JobLog } from "../jobs/log.js";
import type { SubmitResult, TraceContext } from "../jobs/new-job.js";
import type { JobOptions, KeyScope } from "../jobs/options.js";
import type { Schedule, ScheduleJobOptions, ScheduleTiming } from "../jobs/schedule.js";
import type { JobStatus } from "../jobs/status.js";
import type { JobStep } from "../jobs/steps.js";
import type { Queue, Tenant, TenantSettings, Tier, TierSettings } from "../tenants/tenant.js";
import type { History, HistoryQuery } from "../usage/history.js";
import type { UsagePage, UsageQuery } from "../usage/usage.js";
import type { JobType } from "./job-types.js";
import type { KeyKind, KeyStatus } from "./keys.js";
import type { ProcessStatus, SinkStatus, Transaction } from "./store.js";

/**
 * What an application can ask of Evenkeel, by any route: direct, gRPC or HTTP. The service over a store checks
 * every argument, whatever its type says. Something that is missing is `not_found`.
 */
export interface Service {
  submit(
    jobs: readonly JobRequest[],
    options?: { tx?: Transaction; requestId?: string },
  ): Promise<SubmitResult[]>;
  /** `outlook: false` spares the work of `ahead` and `estimatedStartAt`. */
  status(id: string, options?: { outlook?: boolean }): Promise<JobStatus>;
  cancel(id: string): Promise<JobStatus>;
  retry(id: string): Promise<JobStatus>;
  runNow(id: string): Promise<JobStatus>;
  delete(id: string): Promise<void>;
  /** What the job's handlers have logged. `after` is the `cursor` of an earlier answer. */
  logs(id: string, options?: { after?: string }): Promise<JobLog>;
  /** The job's stored steps, spawns and waits, in the order in which they finished. A page has up to 1,000. */
  steps(id: string, page?: Page): Promise<{ steps: JobStep[]; next: string | null }>;
  /** Stores a notification for the job's `waitFor` of that name. A finished job is a `conflict`. */
  notify(
    id: string,
    name: string,
    payload?: unknown,
    options?: { tx?: Transaction; idempotencyKey?: string; requestId?: string },
  ): Promise<{ outcome: "created" | "duplicate" }>;
  /** The job's status once it is final. */
  settled(id: string, options?: { timeout?: Duration; signal?: AbortSignal }): Promise<JobStatus>;
  /** Resolves once the stream is placed: no later event is missed. */
  events(options?: EventOptions): Promise<EventStream>;
  jobs: {
    list(filter?: JobFilter & JobPage): Promise<{ jobs: JobStatus[]; next: string | null }>;
    count(filter?: JobFilter): Promise<number>;
    cancel(filter: JobFilter, options?: BulkOptions): Promise<BulkResult>;
    retry(filter: JobFilter, options?: BulkOptions): Promise<BulkResult>;
    delete(filter: JobFilter, options?: BulkOptions): Promise<BulkResult>;
  };
  tenants: {
    get(id: string): Promise<Tenant>;
    list(
      page?: Page & { prefix?: string; ids?: readonly string[] },
    ): Promise<{ tenants: Tenant[]; next: string | null }>;
    set(id: string, settings: Partial<TenantSettings<Duration>>): Promise<Tenant>;
    /** Its usage and history stay, unless `deleteUsage` is given. That also works on a tenant that was deleted before. */
    delete(id: string, options?: { deleteUsage?: boolean }): Promise<void>;
  };
  tiers: {
    list(): Promise<Tier[]>;
    set(name: string, settings: Partial<TierSettings<Duration>>): Promise<Tier>;
  };
  queues: {
    list(): Promise<Queue[]>;
    pause(name: string): Promise<Queue>;
    resume(name: string): Promise<Queue>;
  };
  jobTypes: {
    /** Every type that is paused or has a running job, and those of the newest jobs. */
    list(): Promise<JobType[]>;
    /** Starts no more jobs of this name, for any tenant. Running jobs finish, and submits go on. */
    pause(name: string): Promise<JobType>;
    resume(name: string): Promise<JobType>;
  };
  keys: {
    /** The rate limits, concurrency keys and locks that are in use. */
    list(filter?: KeyFilter): Promise<{ keys: KeyStatus[]; next: string | null }>;
    get(key: string, options?: KeyOptions): Promise<KeyStatus>;
    /** Overrides the limit that the key's jobs give it, also in those that wait. */
    set(key: string, settings: KeySettings): Promise<KeyStatus>;
    /** Starts no more jobs that have the key. Running jobs finish, and submits go on. */
    pause(key: string, options?: KeyOptions): Promise<KeyStatus>;
    /** Ends a pause, and also a throttle. */
    resume(key: string, options?: KeyOptions): Promise<KeyStatus>;
  };
  schedules: {
    set(schedule: ScheduleRequest, options?: { from?: Date | string }): Promise<Schedule>;
    get(tenant: string, key: string, options?: { from?: Date | string }): Promise<Schedule>;
    list(
      page?: Page & { tenant?: string | readonly string[] },
    ): Promise<{ schedules: Schedule[]; next: string | null }>;
    delete(tenant: string, key: string): Promise<void>;
  };
  /** What jobs were charged, to bill by. It outlives them. */
  usage(query?: UsageQuery): Promise<UsagePage>;
  /** What waited, what ran and what held it back, over time. */
  history(query?: HistoryQuery): Promise<History>;
  processes: { list(): Promise<ProcessStatus[]> };
  sinks: { list(): Promise<SinkStatus[]> };
}

export interface KeyFilter extends Page {
  /** Only these tenants' own keys. */
  tenant?: string | readonly string[];
  scope?: KeyScope;
  kind?: KeyKind;
  key?: string;
  /** What `key` begins with. */
  prefix?: string;
}

/** Which key of a name is meant. */
export interface KeyOptions {
  /** Whose own key it is. Without it, the key is global. */
  tenant?: string | null;
  /** It follows from `tenant`, and must agree with it. */
  scope?: KeyScope;
  /** Needed when the key is not in use, or is in use as several kinds. */
  kind?: KeyKind;
}

export interface KeySettings extends KeyOptions {
  /** Null removes the override. */
  limit: number | null;
  /** For a rate limit. Default: each job's own. */
  per?: Duration;
}

export interface JobRequest extends JobOptions {
  name: string;
  tenant: string;
  /** JSON text. */
  inputJson?: string;
  trace?: TraceContext;
}

export interface ScheduleRequest extends ScheduleJobOptions, Partial<ScheduleTiming> {
  tenant: string;
  key: string;
  name: string;
  /** JSON text. */
  inputJson?: string;
  cron: string;
}

export interface EventOptions {
  tenant?: string | readonly string[];
  jobId?: string;
  /** An event's id, or "0" for all that ever were. Default: from now on. */
  after?: string;
  /** Ends the stream without an error. */
  signal?: AbortSignal;
}

/** Batches of matching events. A batch may be empty: its cursor still moves, so that a resume does not expire. */
export interface EventStream extends AsyncIterable<{ events: JobEvent[]; cursor: string }> {
  /** The cursor that the stream starts after. */
  readonly start: string;
}
