import type { JobState, Size } from "@evenkeel/core";
import type { JobRecord } from "@evenkeel/core/scheduling";
import { listOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";
import { leaseOf, newRecord, type SubmittedRow } from "../stored-job.js";

/** A job as a read gives it, before it has its share. */
export interface LoadedJob {
  record: JobRecord;
  tenant: string;
  queue: string;
  size: Size;
}

interface StateColumns {
  state: JobState;
  intake_seq: number;
  enqueue_seq: number;
  event_seq: number;
  attempt: number;
  failures: number;
  run_at: number;
  started_at: number | null;
  finished_at: number | null;
  worker_id: string | null;
  lease_expires_at: number | null;
  lease: string | null;
  cancel_requested: boolean;
  holds_key: boolean;
  has_waited: boolean | null;
  unknown_since: number | null;
  wait_key: string | null;
  cause: string | null;
  cost_ms: number;
  cpu_ms: number;
}

/** Before intake a job has no state. */
export type JobRow = SubmittedRow & Omit<LoadedJob, "record"> & (StateColumns | { state: null });

/** The select list of a `JobRow`, from jobs as `j` and job_states as `s`. */
export const jobColumns = `
  j.id, j.tenant, j.name, j.queue, coalesce(s.size, j.size) as size, j.priority, j.created_at, j.run_at as scheduled_for,
  j.max_attempts, j.timeout_ms, j.rules, octet_length(j.input) as input_bytes,
  s.state, s.intake_seq, s.enqueue_seq, s.event_seq, s.attempt, s.failures, s.run_at, s.started_at, s.finished_at,
  s.worker_id, s.lease_expires_at, s.lease, s.cancel_requested, s.holds_key, s.unknown_since, s.wait_key, s.cause,
  s.has_waited, s.cost_ms, s.cpu_ms`;

// Here and in the other reads, "offset 0" keeps a lateral subquery a look-up by key, whatever the statistics say.
const jobsById = statement<JobRow>(`
  select ${jobColumns}
  from unnest($1::text::uuid[]) wanted (id)
  cross join lateral (select * from evenkeel.jobs where id = wanted.id offset 0) j
  left join lateral (select * from evenkeel.job_states where id = wanted.id offset 0) s on true
`);

export async function readJobs(tx: Session, ids: ReadonlySet<string>): Promise<LoadedJob[]> {
  return ids.size > 0 ? (await tx.query(jobsById, [listOf(ids)])).map(loadedJob) : [];
}

export function loadedJob(row: JobRow): LoadedJob {
  const record = newRecord(row);
  if (row.state !== null) setState(record, row);
  return { record, tenant: row.tenant, queue: row.queue, size: row.size };
}

function setState(record: JobRecord, row: StateColumns): void {
  const { worker_id: workerId, lease_expires_at: expiresAtMs, lease } = row;
  record.state = row.state;
  record.intakeSeq = row.intake_seq;
  record.enqueueSeq = row.enqueue_seq;
  record.eventSeq = row.event_seq;
  record.attempt = row.attempt;
  record.failures = row.failures;
  record.runAtMs = row.run_at;
  record.startedAtMs = row.started_at;
  record.finishedAtMs = row.finished_at;
  if (workerId !== null && expiresAtMs !== null && lease !== null)
    record.lease = leaseOf(workerId, expiresAtMs, lease);
  record.cancelRequested = row.cancel_requested;
  record.holdsKey = row.holds_key;
  record.hasWaited = row.has_waited === true;
  record.unknownSinceMs = row.unknown_since;
  record.waitKey = row.wait_key;
  record.cause = row.cause === null ? null : JSON.parse(row.cause);
  record.costMs = row.cost_ms;
  record.cpuMs = row.cpu_ms;
}
