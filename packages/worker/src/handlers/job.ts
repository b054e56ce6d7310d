import type { Duration, LogLevel, Size } from "@evenkeel/core";
import type { JobSteps } from "../steps/job-steps.js";

/** One attempt at a job, as its handler sees it. */
export interface Job<Input = unknown> extends JobSteps {
  readonly id: string;
  readonly name: string;
  readonly tenant: string;
  readonly queue: string;
  readonly size: Size;
  /** As the job's schema parsed it. */
  readonly input: Input;
  /** Rises on every dispatch, from 1. Other systems can use it as a fencing token. */
  readonly attempt: number;
  /** Earlier attempts that count towards `maxAttempts`. */
  readonly failures: number;
  readonly maxAttempts: number;
  /** The run time first asked for, or the schedule's tick. */
  readonly scheduledFor: Date;
  /** Aborts when the handler must stop, with a `StopReason`. Stop by throwing: returning means "done". */
  readonly signal: AbortSignal;
  /** Shows a small JSON value in the job's status. */
  readonly progress: (value: unknown) => void;
  /** Writes a line that is kept with the job, and passed to the worker's logger. It never throws. */
  readonly log: Record<LogLevel, (message: string, fields?: object) => void>;
  /** Return this to run again after `delay`, with no failure. */
  readonly snooze: (delay: Duration) => JobVerdict;
  /**
   * Return this after a 429. It closes one of the job's `rateLimits` or `concurrency` keys to every job for `delay`,
   * and this job then runs again, with no failure.
   */
  readonly throttle: (key: string, delay: Duration) => JobVerdict;
  /** Gives this attempt's real units for one of the job's `rateLimits`, in place of its estimate or an earlier call. */
  readonly spent: (key: string, units: number) => void;
  /** Return this to fail with no retry. */
  readonly discard: (reason: string) => JobVerdict;
}

declare const verdict: unique symbol;

/** What `snooze`, `throttle` and `discard` give a handler to return. */
export interface JobVerdict {
  readonly [verdict]: true;
  /** How the attempt ends, such as "snoozed", "discarded" or "stopped". */
  readonly type: string;
}
