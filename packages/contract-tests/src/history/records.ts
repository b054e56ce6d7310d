import type { JobEvent, JobStatus, UsageRow } from "@evenkeel/core";
import type { HistoryChild, HistoryTrees } from "./tree-records.js";

/** All that was seen of one run, read once the faults have stopped and the jobs have had time to finish. */
export interface History {
  submits: readonly HistorySubmit[];
  /** The jobs that a client tried to cancel, whatever it was told. */
  cancels: readonly string[];
  runs: readonly HistoryRun[];
  /** Every stored job. */
  jobs: readonly HistoryJob[];
  limits: readonly HistoryLimit[];
  rateLimits?: readonly HistoryRateLimit[];
  pauses?: readonly HistoryPause[];
  /** The whole outbox, in its order. */
  events: readonly JobEvent[];
  /** What each sink or stream delivered. Repeats are fine. */
  sinks: Readonly<Record<string, readonly Pick<JobEvent, "jobId" | "seq" | "state">[]>>;
  /** What the scheduler has charged each tenant, with the "slot" meter. */
  chargedMs: Readonly<Record<string, number>>;
  /** The whole usage ledger, by tenant, name, queue and size. Without it, that is not checked. */
  usage?: readonly UsageRow[];
  /** Counters that are zero when no job is unfinished, by any name. */
  counts: Readonly<Record<string, number>>;
  /** Without it, steps, children and notifications are not checked. */
  trees?: HistoryTrees;
  /** The dispatchers' `preemptAfter`. */
  preemptAfterMs?: number;
}

/** What a client was told. `request` is unique, and travels in the job's input. */
export type HistorySubmit =
  | { request: string; outcome: "acknowledged"; jobId: string }
  | { request: string; outcome: "refused" | "unknown" };

/** One call of a handler, as the handler itself noted it. All runs share one clock. */
export interface HistoryRun {
  jobId: string;
  attempt: number;
  startedAtMs: number;
  /** Its last sign of life. For a process that froze and stopped on waking, the last one before the freeze. */
  endedAtMs: number;
  /** The handler returned a result. */
  completed: boolean;
  /** Its signal aborted with the code "preempted". */
  wasPreempted?: boolean;
}

export interface HistoryJob
  extends Pick<
    JobStatus,
    | "id"
    | "tenant"
    | "state"
    | "reason"
    | "attempt"
    | "failures"
    | "maxAttempts"
    | "costMs"
    | "parentId"
    | "children"
  > {
  /** From its input. Absent for a schedule's job. */
  request?: string;
  /** What may give only one job: an idempotency key with its scope, or a schedule and a tick. */
  onceKey?: string;
  /** The attempt whose output is stored. */
  outputAttempt?: number;
  child?: HistoryChild;
  preemptible?: boolean;
}

/** A tenant's cap, a lock (a limit of 1) or a concurrency limit, with the jobs that it binds. */
export interface HistoryLimit {
  name: string;
  limit: number;
  jobIds: readonly string[];
}

/** One key of `rateLimits`, with the jobs that it binds. */
export interface HistoryRateLimit {
  name: string;
  limit: number;
  perMs: number;
  /** Each attempt of the job gives `spent` to `job.spent`, and one that snoozes has throttled the key for `throttleMs`. */
  uses: readonly { jobId: string; units: number; spent?: number; throttleMs?: number }[];
  /** Give one that raises the limit the widest span that it may have had, and one that lowers it the narrowest. */
  overrides?: readonly (HistorySpan & { limit: number })[];
}

/** The pause of a key or a job type: from when its call had returned, to when the resume was asked for. */
export interface HistoryPause extends HistorySpan {
  name: string;
  jobIds: readonly string[];
}

/** Since the epoch, by the clock of the events. */
export interface HistorySpan {
  fromMs: number;
  toMs: number;
}

export type ViolationKind =
  | "lost_job"
  | "phantom_job"
  | "stale_write"
  | "overlap"
  | "limit_passed"
  | "double_charge"
  | "wrong_usage"
  | "missing_event"
  | "miscount"
  | "left_waiting"
  | "repeated_step"
  | "misused_notification"
  | "wrong_preemption"
  | "leaked_count";

export interface Violation {
  kind: ViolationKind;
  message: string;
}

export type Indexed = ReturnType<typeof indexHistory>;

export function indexHistory(history: History) {
  const runs = groupBy(history.runs, (run) => run.jobId);
  const events = groupBy(history.events, (event) => event.jobId);
  return {
    ...history,
    jobsById: new Map(history.jobs.map((job) => [job.id, job])),
    runsOf: (jobId: string) => runs.get(jobId) ?? [],
    eventsOf: (jobId: string) => events.get(jobId) ?? [],
  };
}

/** Leaves out the items that have no key. */
export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key | undefined) {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
