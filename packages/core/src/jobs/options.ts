import type { Duration } from "../checks/duration.js";
import type { ErrorKind, Size } from "./status.js";

/** Whether an execution key is the tenant's own, or shared by all tenants. */
export type KeyScope = "tenant" | "global";

export interface QueueingLockOptions {
  key: string;
  /** "keep" (default) leaves the waiting job as it is; "replace" gives it this input and the later run time. */
  onConflict?: "keep" | "replace";
  /** How long after its first submit replacements may put the job off. */
  maxWait?: Duration;
}

export interface LockOptions {
  key: string;
  scope?: KeyScope;
  /** "ordered" (default) also keeps the jobs in order; "mutex" only keeps them apart. */
  mode?: "ordered" | "mutex";
}

export interface ConcurrencyOptions {
  key: string;
  limit: number;
  scope?: KeyScope;
  onConflict?: "block" | "discard";
}

export interface RateLimitOptions {
  key: string;
  /** The most units that the jobs which start in any period of `per` may have together. */
  limit: number;
  per: Duration;
  scope?: KeyScope;
  /** What this job counts for, such as its estimated tokens. Default: 1. */
  units?: number;
}

export interface FailureJobOptions
  extends Pick<JobOptions, "queue" | "size" | "priority" | "maxAttempts" | "timeout" | "backoff"> {
  name: string;
}

/** The input of an `onFailure` job. */
export interface FailedJob {
  jobId: string;
  name: string;
  /** The last attempt's. Where no attempt failed, as after a discard, it has the job's reason and no `kind`. */
  error: { name: string; message: string; kind?: ErrorKind };
}

export interface JobOptions {
  queue?: string;
  size?: Size;
  /** A lower number runs first, within the tenant. Default: 0. */
  priority?: number;
  /** The expected running time. Default: learned from the tenant's recent jobs. */
  estCost?: Duration;
  delay?: Duration;
  /** A `Date`, or RFC 3339 text with an offset. */
  runAt?: Date | string;
  maxAttempts?: number;
  /** Once an attempt has started, only a manual retry runs the job again, whatever ends that attempt. */
  atMostOnce?: boolean;
  /** An attempt may be stopped for another tenant, through its signal. The job then runs again, with no failure. */
  preemptible?: boolean;
  backoff?: { initial?: Duration; factor?: number; max?: Duration };
  /** For each attempt. Default: 1 hour. */
  timeout?: Duration;
  /** Up to 16 labels, by which filters find the job. */
  tags?: readonly string[];
  /** A name or a definition, to submit for the same tenant with a `FailedJob` when this job fails for good. */
  onFailure?: string | { readonly name: string; readonly defaults: object } | FailureJobOptions;
  idempotencyKey?: string;
  queueingLock?: string | QueueingLockOptions;
  lock?: string | LockOptions;
  /** One limit, or up to 8. The job starts when all of them have room. */
  concurrency?: OneOrList<ConcurrencyOptions>;
  /** Up to 8. The job starts when all of them have room for its units. */
  rateLimits?: readonly RateLimitOptions[];
}

/** The list is said to lack the fields of one, so that code which reads them with `?.` compiles without narrowing. */
export type OneOrList<One> = One | (readonly One[] & { [Field in keyof One]?: undefined });
