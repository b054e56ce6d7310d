export const sizes = ["sm", "md", "lg"] as const;
export type Size = (typeof sizes)[number];

export const jobStates = [
  "scheduled",
  "ready",
  "blocked",
  "running",
  "succeeded",
  "failed",
  "cancelled",
] as const;
export type JobState = (typeof jobStates)[number];

export function isFinal(state: JobState): boolean {
  return state === "succeeded" || state === "failed" || state === "cancelled";
}

/** An open set: later releases may add codes. */
export type ReasonCode =
  | "waiting_turn"
  | "no_worker"
  | "tenant_cap"
  | "tier_cap"
  | "tenant_rate"
  | "tenant_paused"
  | "queue_paused"
  | "job_type_paused"
  | "lock_held"
  | "rate_limited"
  | "key_paused"
  | "unknown_handler"
  | "attempts_exhausted"
  | "discarded"
  | "superseded"
  | "requested"
  | "delayed"
  | "backoff"
  | "snoozed"
  | "output_omitted"
  | "invalid_output"
  | "at_most_once"
  | "sleeping"
  | "waiting_for_children"
  | "waiting_for_notification"
  | "waiting_for_room"
  | "parent_ended"
  | "invalid_step"
  | "child_failed"
  | (string & {});

/** Why a job waits, or why it ended. */
export interface Reason {
  code: ReasonCode;
  message: string;
  jobId?: string;
  key?: string;
  until?: Date;
}

export const errorKinds = ["error", "timeout", "lost", "oom"] as const;
export type ErrorKind = (typeof errorKinds)[number];

/** What one failed attempt left behind. */
export interface AttemptError {
  attempt: number;
  at: Date;
  kind: ErrorKind;
  name: string;
  message: string;
  stack?: string;
  workerId: string;
}

/** How a job's children, or those of one group, have ended so far. */
export interface ChildCounts {
  total: number;
  succeeded: number;
  failed: number;
  cancelled: number;
}

/** Where a `ready` job stands. Only `status` works these out, and elsewhere they are null. */
export interface JobOutlook {
  /** How many of its own tenant's ready jobs, of the same queue and size, come before it. */
  ahead: number | null;
  /** When it is likely to start, if the load stays as it is. Null where there is no telling. */
  estimatedStartAt: Date | null;
}

export interface JobStatus<Output = unknown, Input = unknown> extends Partial<JobOutlook> {
  id: string;
  name: string;
  tenant: string;
  queue: string;
  size: Size;
  priority: number;
  /** Absent only from a store that has no tags. */
  tags?: string[];
  /** The job that spawned it, or null. Absent, like `children`, only from a store that has no steps. */
  parentId?: string | null;
  /** Over all its groups. Null until it has spawned a child. */
  children?: ChildCounts | null;
  state: JobState;
  reason: Reason | null;
  /** The worker that runs it now, else null. Absent only from a store or a server that does not say. */
  workerId?: string | null;
  /** Rises on every dispatch. */
  attempt: number;
  /** Rises on an error, a timeout or an expired lease. */
  failures: number;
  maxAttempts: number;
  /** As it was submitted, before any schema's parsing. `undefined` when the job was submitted without one. */
  input: Input;
  /** Null until the job succeeds, and when its handler returned nothing. */
  output: Output | null;
  errors: AttemptError[];
  progress: unknown;
  createdAt: Date;
  runAt: Date;
  startedAt: Date | null;
  finishedAt: Date | null;
  /** Totals over all attempts. */
  costMs: number;
  cpuMs: number;
}
