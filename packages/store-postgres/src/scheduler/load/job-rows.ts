import type { JobState, Size } from "@evenkeel/core";
import type { JobRecord, Lease } from "@evenkeel/core/scheduling";
import { listOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";

/** A job as one of the reads gives it. */
export interface LoadedJob {
  record: JobRecord;
  tenant: string;
  queue: string;
  size: Size;
  /** The ctid of its job_states row, which holds until this transaction writes it. Null before intake. */
  row: string | null;
  /** Only where the job may start at once, and only when it is small. */
  input?: string | null;
}

/** Before intake, `row`, `state` and the columns after it are null. */
export interface JobRow {
  id: string;
  row: string | null;
  tenant: string;
  name: string;
  queue: string;
  size: Size;
  priority: number;
  created_at: number;
  scheduled_for: number;
  max_attempts: number;
  timeout_ms: number;
  rules: string | null;
  input_bytes: number | null;
  state: JobState | null;
  intake_seq: number | null;
  enqueue_seq: number | null;
  event_seq: number | null;
  attempt: number | null;
  failures: number | null;
  run_at: number | null;
  started_at: number | null;
  finished_at: number | null;
  worker_id: string | null;
  lease_expires_at: number | null;
  lease: string | null;
  cancel_requested: boolean | null;
  holds_key: boolean | null;
  unknown_since: number | null;
  wait_key: string | null;
  cause: string | null;
  cost_ms: number | null;
  cpu_ms: number | null;
}

/** The select list of a `JobRow`, from jobs as `j` and job_states as `s`. */
export const jobColumns = `
  j.id, s.ctid::text as row, j.tenant, j.name, j.queue, coalesce(s.size, j.size) as size, j.priority, j.created_at, j.run_at as scheduled_for,
  j.max_attempts, j.timeout_ms, j.rules, octet_length(j.input) as input_bytes,
  s.state, s.intake_seq, s.enqueue_seq, s.event_seq, s.attempt, s.failures, s.run_at, s.started_at, s.finished_at,
  s.worker_id, s.lease_expires_at, s.lease, s.cancel_requested, s.holds_key, s.unknown_since, s.wait_key, s.cause,
  s.cost_ms, s.cpu_ms`;

const jobsById = statement<JobRow>(`
  select ${jobColumns}
  from unnest($1::text::uuid[]) wanted (id)
  cross join lateral (select * from evenkeel.jobs where id = wanted.id offset 0) j
  left join lateral (select ctid, * from evenkeel.job_states where id = wanted.id offset 0) s on true
`);

export async function readJobs(tx: Session, ids: readonly string[]): Promise<LoadedJob[]> {
  return ids.length > 0 ? (await tx.query(jobsById, [listOf(ids)])).map(loadedJob) : [];
}

export function loadedJob(row: JobRow): LoadedJob {
  return { record: recordOf(row), tenant: row.tenant, queue: row.queue, size: row.size, row: row.row };
}

function recordOf(row: JobRow): JobRecord {
  return {
    id: row.id,
    name: row.name,
    priority: row.priority,
    createdAtMs: row.created_at,
    scheduledForMs: row.scheduled_for,
    maxAttempts: row.max_attempts,
    timeoutMs: row.timeout_ms,
    rules: row.rules === null ? null : JSON.parse(row.rules),
    inputBytes: row.input_bytes ?? 0,
    state: row.state,
    intakeSeq: row.intake_seq ?? 0,
    enqueueSeq: row.enqueue_seq ?? 0,
    eventSeq: row.event_seq ?? 0,
    attempt: row.attempt ?? 0,
    failures: row.failures ?? 0,
    runAtMs: row.run_at ?? row.scheduled_for,
    startedAtMs: row.started_at,
    finishedAtMs: row.finished_at,
    lease: leaseOf(row),
    cancelRequested: row.cancel_requested ?? false,
    holdsKey: row.holds_key ?? false,
    unknownSinceMs: row.unknown_since,
    waitKey: row.wait_key,
    cause: row.cause === null ? null : JSON.parse(row.cause),
    costMs: row.cost_ms ?? 0,
    cpuMs: row.cpu_ms ?? 0,
  };
}

/** `job_states.lease`. This is a stored format: only ever add to its end. */
type StoredLease = [
  session: number,
  weight: number,
  estimateMs: number,
  chargedMs: number,
  slotMs: number,
  cpuMs: number | null,
  overdue: boolean,
  prefetched?: boolean,
];

function leaseOf({ worker_id: workerId, lease_expires_at: expiresAtMs, lease }: JobRow): Lease | null {
  if (workerId === null || expiresAtMs === null || lease === null) return null;
  const stored: StoredLease = JSON.parse(lease);
  const [session, weight, estimateMs, chargedMs, slotMs, cpuMs, overdue, prefetched = false] = stored;
  return {
    workerId,
    session,
    expiresAtMs,
    weight,
    estimateMs,
    chargedMs,
    slotMs,
    cpuMs,
    overdue,
    prefetched,
  };
}

export function leaseText(lease: Lease): string {
  const { session, weight, estimateMs, chargedMs, slotMs, cpuMs, overdue, prefetched = false } = lease;
  return JSON.stringify([
    session,
    weight,
    estimateMs,
    chargedMs,
    slotMs,
    cpuMs,
    overdue,
    prefetched,
  ] satisfies StoredLease);
}
