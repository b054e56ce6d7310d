import type {
  Duration,
  EventOptions,
  JobDefinition,
  JobEvent,
  JobOptions,
  JobStatus,
  Schedule,
  ScheduleJobOptions,
  ScheduleTiming,
  Service,
  SubmitResult,
  Transaction,
} from "@evenkeel/core";

/** Every method rejects with an `EvenkeelError`. */
export interface Client
  extends Pick<
    Service,
    | "logs"
    | "steps"
    | "jobs"
    | "tenants"
    | "tiers"
    | "queues"
    | "jobTypes"
    | "keys"
    | "sinks"
    | "usage"
    | "history"
  > {
  /** `job` is a definition, or a plain name, which checks nothing of the input but that it is JSON. */
  submit<Job extends JobOrName>(
    job: Job,
    input: InputOf<Job>,
    options: SubmitOptions,
  ): Promise<SubmitResult<JobId<OutputOf<Job>, InputOf<Job>>>>;
  /** All or nothing, with results in the order of the jobs. */
  submitMany<const Jobs extends readonly JobOrName[]>(
    jobs: { readonly [Index in keyof Jobs]: BatchJob<Jobs[Index]> },
    options?: { tx?: Transaction },
  ): Promise<{
    -readonly [Index in keyof Jobs]: SubmitResult<JobId<OutputOf<Jobs[Index]>, InputOf<Jobs[Index]>>>;
  }>;
  status<Output = unknown, Input = unknown>(id: JobId<Output, Input>): Promise<JobStatus<Output, Input>>;
  /** Ends a waiting job, asks a running one to stop, and leaves a finished one as it is. */
  cancel<Output = unknown, Input = unknown>(id: JobId<Output, Input>): Promise<JobStatus<Output, Input>>;
  /** Reopens a failed or cancelled job. Any other is a `conflict`. */
  retry<Output = unknown, Input = unknown>(id: JobId<Output, Input>): Promise<JobStatus<Output, Input>>;
  /** Ends a delay, back-off or snooze. A job that is due or running stays as it is, and a finished one is a `conflict`. */
  runNow<Output = unknown>(id: JobId<Output>): Promise<JobStatus<Output>>;
  /**
   * True in exactly one committed transaction for each job and `name`, however often the job runs. Make the job's
   * writes in `tx` when it is true. It needs `createClient({ store })`.
   */
  once(job: { readonly id: string }, options: { tx: Transaction; name?: string }): Promise<boolean>;
  /**
   * Stores a notification for the job's `waitFor` of that name, so it may come before the wait. A finished job is a
   * `conflict`. `tx` needs `createClient({ store })`.
   */
  notify(
    id: string,
    name: string,
    payload?: unknown,
    options?: { tx?: Transaction; idempotencyKey?: string },
  ): Promise<{ outcome: "created" | "duplicate" }>;
  /** Removes a finished job. Any other is a `conflict`. */
  delete(id: string): Promise<void>;
  /**
   * The job's output, once it has succeeded: null if its handler returned nothing. Rejects with `job_failed`,
   * `job_cancelled`, `timeout`, or the signal's reason. It waits through restarts and outages.
   */
  result<Output = unknown>(
    id: JobId<Output>,
    options?: { timeout?: Duration; signal?: AbortSignal },
  ): Promise<Output>;
  /** Changes of state from this call on, or from `after`. It resumes by itself after a lost connection. */
  events(options?: EventOptions): JobEvents;
  schedules: Omit<Service["schedules"], "set"> & {
    /** Creates the schedule, or replaces it from its next tick. `from` is where the reply's `nextRuns` start. */
    set<Job extends JobOrName>(
      schedule: ScheduledJob<Job>,
      options?: { from?: Date | string },
    ): Promise<Schedule>;
  };
  /** Those that are alive. */
  workers: Service["processes"];
  dispatchers: Service["processes"];
  /** Ends streams and waits, lets calls in flight finish, and disconnects. A store or service stays open. */
  close(): Promise<void>;
}

declare const output: unique symbol;
declare const input: unique symbol;

/** A string that remembers its job's types. Any string will do, and then they are `unknown`. */
export type JobId<Output = unknown, Input = unknown> = string & {
  readonly [output]?: Output;
  // With `object` beside it, the input's type is inferred but never compared, so one variable can hold any job's id.
  readonly [input]?: { type: Input } | object;
};

export interface SubmitOptions extends JobOptions {
  tenant: string;
  /** The job commits or rolls back with this transaction. It needs `createClient({ store })`. */
  tx?: Transaction;
}

export type BatchJob<Job = JobOrName> = { job: Job; tenant: string } & JobOptions & WithInput<Job>;

export type ScheduledJob<Job = JobOrName> = {
  job: Job;
  tenant: string;
  key: string;
  cron: string;
} & Partial<ScheduleTiming> &
  ScheduleJobOptions &
  WithInput<Job>;

export interface JobEvents extends AsyncIterableIterator<JobEvent> {
  /**
   * Resolves once the stream is placed. This client's own calls wait for that by themselves; await it before
   * you cause an event in any other way.
   */
  readonly ready: Promise<void>;
}

export type JobOrName = JobDefinition | string;
type InputOf<Job> = Job extends JobDefinition<infer Input, unknown> ? Input : unknown;
type OutputOf<Job> = Job extends JobDefinition<unknown, unknown, infer Output> ? Output : unknown;
type WithInput<Job> = undefined extends InputOf<Job> ? { input?: InputOf<Job> } : { input: InputOf<Job> };
