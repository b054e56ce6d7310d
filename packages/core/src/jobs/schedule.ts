import type { NewJob } from "./new-job.js";
import type { JobOptions } from "./options.js";

export interface ScheduleTiming {
  /** Five or six fields; the sixth, seconds, comes first. */
  cron: string;
  /** An IANA name. Default: "UTC". */
  timeZone: string;
  /** After an outage, "once" (default) runs the latest missed tick and "skip" runs none. */
  missed: "once" | "skip";
  /** "skip" drops a tick while the last job is unfinished. Default: "allow". */
  overlap: "allow" | "skip";
}

export type ScheduleJobOptions = Omit<JobOptions, "delay" | "runAt" | "idempotencyKey">;

/** A recurring job. Its options are shown with durations in milliseconds. */
export interface Schedule extends ScheduleTiming, ScheduleJobOptions {
  tenant: string;
  key: string;
  name: string;
  input: unknown;
  /** The next five ticks. */
  nextRuns: Date[];
  lastRunAt: Date | null;
  lastJobId: string | null;
}

/** A schedule whose fields have passed their checks, but for `cron` and `timeZone`: the store checks those. */
export interface NewSchedule extends ScheduleTiming {
  key: string;
  job: NewJob;
}
