import type { ErrorKind, JobState, Reason, Size } from "./status.js";

/** One change of a job's state. It holds no input and no output. The Redis sink writes it field by field. */
export interface JobEvent {
  /** The event's place among all events: pass it as `after` to resume. */
  id: string;
  /** Counts one job's events from 1, with no gap. */
  seq: number;
  at: Date;
  jobId: string;
  tenant: string;
  name: string;
  queue: string;
  size: Size;
  state: JobState;
  reason: Reason | null;
  attempt: number;
  /** Present when the change ends an attempt. */
  ended?: AttemptEnd;
  /**
   * Present once the database has failed over, crashed or been restored. No event has an id between these two, so
   * one that you were given with such an id has been undone.
   */
  lastGap?: { after: string; before: string };
}

export interface AttemptEnd {
  outcome:
    | ErrorKind
    | "succeeded"
    | "discarded"
    | "snoozed"
    | "waiting"
    | "cancelled"
    | "returned"
    | "preempted"
    | "unknown_handler";
  slotMs: number;
  /** Null when the job shared its process with others. */
  cpuMs: number | null;
}
