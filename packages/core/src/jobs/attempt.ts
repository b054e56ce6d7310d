import type { TraceContext } from "./new-job.js";
import type { ErrorKind, Size } from "./status.js";
import type { Wait } from "./steps.js";

/** One run of one job. `attempt` is the fencing token. */
export interface AttemptRef {
  jobId: string;
  attempt: number;
}

/** All that a worker needs to run an attempt. */
export interface Assignment extends AttemptRef {
  name: string;
  tenant: string;
  queue: string;
  size: Size;
  /** JSON text. */
  input?: string;
  failures: number;
  maxAttempts: number;
  timeoutMs: number;
  /** The run time first asked for, or a schedule's tick, since the epoch. Shown to the handler; it decides nothing. */
  scheduledForMs: number;
  /** The store's clock at the assignment. */
  nowMs?: number;
  trace?: TraceContext;
  /** The worker may offer to stop it for another tenant. */
  preemptible?: boolean;
  /** The clock stays at `nowMs` while the attempt runs, as a test's does. It does not cross gRPC. */
  isClockStill?: boolean;
  /** Absent for a job that has neither kind. */
  keys?: JobKeys;
}

/** The names of a job's `rateLimits` and `concurrency` keys, which its handler may throttle or correct. */
export interface JobKeys {
  rate: string[];
  concurrency: string[];
}

export interface SpentUnits {
  key: string;
  units: number;
}

/** How a worker says that an attempt ended. */
export type Outcome =
  /** `output` is JSON text. `outputOmitted` says why there is none, although the handler returned something. */
  | { type: "succeeded"; output?: string; outputOmitted?: string }
  /** With `invalidOutput` the work is done and only its result is at fault, so there is no retry. */
  | {
      type: "failed";
      kind: ErrorKind;
      name: string;
      message: string;
      stack?: string;
      invalidOutput?: boolean;
      /** Another attempt would fail in the same way, so the job fails now, with this reason. */
      noRetry?: "invalid_step" | "child_failed";
    }
  | { type: "discarded"; message: string }
  /** With `throttledKey`, the job's rate limit or concurrency key of that name is closed to all jobs for as long. */
  | { type: "snoozed"; delayMs: number; throttledKey?: string }
  /** The job holds nothing, and runs again when any of the waits is over. It is no failure. */
  | { type: "waiting"; waits: readonly Wait[] }
  /** It stopped because of a cancel request. */
  | { type: "cancelled" }
  /** Handed back with no failure: the worker is shutting down, or never started it. Or it was `preempted`: asked to give way. */
  | { type: "returned"; preempted?: boolean }
  | { type: "unknown_handler" };

/** Both times count from the start of the attempt. */
export interface AttemptUsage extends AttemptRef {
  slotMs: number;
  /** Absent when slots share a process. */
  cpuMs?: number;
  /** JSON text. Absent when it has not changed. */
  progress?: string;
  /** The attempt's real units so far, in place of its estimates, for those of its rate limits that it has named. */
  spent?: readonly SpentUnits[];
}
