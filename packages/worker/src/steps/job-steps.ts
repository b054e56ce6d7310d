import type { ChildCounts, Duration, JobDefinition, JobOptions, JobStatus } from "@evenkeel/core";
import type { HasNonJson } from "@evenkeel/core/internal";

/**
 * What lets a job outlast its attempts. A handler starts from the top on every attempt, and each of these gives its
 * stored result from then on. They match by name, and an attempt may use a name once.
 */
export interface JobSteps {
  /** Runs `run` unless its value is stored, stores that value, and gives it as JSON reads back. */
  readonly step: <Value>(name: string, run: StepFunction<Value>) => Promise<Value>;
  /** Ends the attempt, and goes on from here after so long or at that time. The job holds nothing meanwhile. */
  readonly sleep: (name: string, until: Duration | Date) => Promise<void>;
  /** Waits for `client.notify` with this name, or gives null after `timeout`. Each call takes the next notification. */
  readonly waitFor: {
    <Payload = unknown>(name: string, options?: { timeout?: undefined }): Promise<{ payload: Payload }>;
    <Payload = unknown>(name: string, options: { timeout?: Duration }): Promise<{ payload: Payload } | null>;
  };
  /** Adds children to a group, once for each `part`. A rerun does not call a function that it is given. */
  readonly spawn: <const Jobs extends readonly JobOrName[]>(
    group: string,
    children: Children<Jobs> | (() => Children<Jobs> | Promise<Children<Jobs>>),
    options?: { part?: string | number },
  ) => Promise<{ count: number }>;
  /** Waits until all of a group's children have ended, or with `failFast` until one has failed. */
  readonly join: (group: string, options?: { failFast?: boolean }) => Promise<ChildCounts>;
  /** A group's children as they are now, in the order of their spawns. It reads a page at a time. */
  readonly results: <Output = unknown, Input = unknown>(
    group: string,
  ) => AsyncIterable<JobStatus<Output, Input>>;
  /** Spawns one child and waits for it. It gives the child's output, or throws `job_failed`. */
  readonly call: <Job extends JobOrName>(
    name: string,
    job: Job,
    ...rest: undefined extends InputOf<Job>
      ? [input?: InputOf<Job>, options?: ChildOptions]
      : [input: InputOf<Job>, options?: ChildOptions]
  ) => Promise<OutputOf<Job>>;
  /** The time by the queue's clock, which sleeps and timeouts follow. It is not stored. */
  readonly now: () => Date;
}

/** A child belongs to its parent's tenant. Null sets aside a key of its definition, which a child cannot have. */
export interface ChildOptions extends Omit<JobOptions, "idempotencyKey" | "queueingLock"> {
  idempotencyKey?: null;
  queueingLock?: null;
}

export type ChildJob<Job = JobOrName> = { job: Job } & ChildOptions &
  (undefined extends InputOf<Job> ? { input?: InputOf<Job> } : { input: InputOf<Job> });

type Children<Jobs> = { readonly [Index in keyof Jobs]: ChildJob<Jobs[Index]> };

type StepFunction<Value> = (() => Value | PromiseLike<Value>) &
  ([HasNonJson<Value>] extends [never] ? unknown : "A step's value must be plain JSON");

type JobOrName = JobDefinition | string;
type InputOf<Job> = Job extends JobDefinition<infer Input, unknown> ? Input : unknown;
type OutputOf<Job> = Job extends JobDefinition<unknown, unknown, infer Output> ? Output : unknown;
