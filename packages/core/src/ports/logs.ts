import type { JobLog, LogChunk } from "../jobs/log.js";

/** Jobs' log lines. Neither method takes the scheduler lock, and a job's lines go when the job does. */
export interface LogStore {
  /**
   * Skips a chunk that it has had before, or whose job is gone. A job's oldest chunks make room for new ones, so that
   * it keeps within `limits.logLines` and `limits.logBytes`.
   */
  append(chunks: readonly LogChunk[]): Promise<void>;
  /** Null when there is no such job. An `after` that is no cursor is `invalid_input`. */
  read(jobId: string, after?: string): Promise<JobLog | null>;
}
