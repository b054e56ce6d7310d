import { limits } from "@evenkeel/core";
import { isWaiting, type Job, twinKey } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { type OpenTransaction, statement } from "../../database/database.js";
import { expectation } from "../expectation.js";
import { leaseText } from "../stored-job.js";

const changingColumns = `
  $1::text::uuid[], $2::text::bigint[], $3::text::text[], $4::text::text[], $5::text::bigint[], $6::text::integer[],
  $7::text::integer[], $8::text::float8[], $9::text::float8[], $10::text::float8[], $11::text::text[], $12::text::float8[],
  $13::text::text[], $14::text::boolean[], $15::text::text[], $16::text::text[], $17::text::text[]`;

const insert = statement(`
  insert into evenkeel.job_states (
    id, share_id, size, state, enqueue_seq, event_seq, attempt, run_at, started_at, finished_at, worker_id,
    lease_expires_at, lease, holds_key, wait_key, queueing_key, cause, tenant, priority, intake_seq,
    failures, cost_ms, cpu_ms, cancel_requested
  )
  select *, 0, 0, 0, false
  from unnest(${changingColumns}, $18::text::text[], $19::text::integer[], $20::text::bigint[])
`);

// Joining on the row's address leaves one plan. A join on id scans the table when its statistics say it is empty.
const update = statement(`
  with changed as (update evenkeel.job_states s set
    share_id = u.share_id, size = u.size, state = u.state, enqueue_seq = u.enqueue_seq, event_seq = u.event_seq,
    attempt = u.attempt, run_at = u.run_at, started_at = u.started_at, finished_at = u.finished_at,
    worker_id = u.worker_id, lease_expires_at = u.lease_expires_at, lease = u.lease, holds_key = u.holds_key,
    wait_key = u.wait_key, queueing_key = u.queueing_key, cause = u.cause, failures = u.failures, cost_ms = u.cost_ms,
    cpu_ms = u.cpu_ms, cancel_requested = u.cancel_requested, unknown_since = u.unknown_since, has_waited = u.has_waited,
    errors = case when u.error is null then s.errors
      else array_append(s.errors[greatest(1, cardinality(s.errors) - $26 + 2):], u.error) end,
    progress = coalesce(u.progress, s.progress),
    output = coalesce(u.output, s.output)
  from unnest(
    ${changingColumns}, $18::text::integer[], $19::text::float8[], $20::text::float8[], $21::text::boolean[],
    $22::text::float8[], $23::text::jsonb[], $24::text::text[], $25::text::text[], $28::text::boolean[]
  ) u (
    id, share_id, size, state, enqueue_seq, event_seq, attempt, run_at, started_at, finished_at, worker_id,
    lease_expires_at, lease, holds_key, wait_key, queueing_key, cause, failures, cost_ms, cpu_ms, cancel_requested,
    unknown_since, error, progress, output, has_waited
  )
  where s.ctid = (select ctid from evenkeel.job_states where id = u.id)
  returning 1)
  select ${expectation("count(*) = $27", "a job has been deleted")} from changed
`);

export function insertJobs(tx: OpenTransaction, jobs: readonly Job[]): void {
  if (jobs.length === 0) return;
  tx.send(insert, [
    ...changingValues(jobs),
    arrayOf(jobs, (job) => job.share.account.id),
    arrayOf(jobs, (job) => job.priority),
    arrayOf(jobs, (job) => job.intakeSeq),
  ]);
}

export function updateJobs(tx: OpenTransaction, jobs: readonly Job[]): void {
  if (jobs.length === 0) return;
  tx.send(update, [
    ...changingValues(jobs),
    arrayOf(jobs, (job) => job.failures),
    arrayOf(jobs, (job) => job.costMs),
    arrayOf(jobs, (job) => job.cpuMs),
    arrayOf(jobs, (job) => job.cancelRequested),
    arrayOf(jobs, (job) => job.unknownSinceMs),
    arrayOf(jobs, (job) => job.newError && JSON.stringify(job.newError)),
    arrayOf(jobs, (job) => job.newProgress),
    arrayOf(jobs, (job) => job.newOutput),
    limits.errorsKept,
    jobs.length,
    arrayOf(jobs, (job) => job.hasWaited || null),
  ]);
}

function changingValues(jobs: readonly Job[]): string[] {
  return [
    arrayOf(jobs, (job) => job.id),
    arrayOf(jobs, (job) => job.share.id),
    arrayOf(jobs, (job) => job.share.lane.size),
    arrayOf(jobs, (job) => job.state),
    arrayOf(jobs, (job) => job.enqueueSeq),
    arrayOf(jobs, (job) => job.eventSeq),
    arrayOf(jobs, (job) => job.attempt),
    arrayOf(jobs, (job) => job.runAtMs),
    arrayOf(jobs, (job) => job.startedAtMs),
    arrayOf(jobs, (job) => job.finishedAtMs),
    arrayOf(jobs, (job) => job.lease?.workerId),
    arrayOf(jobs, (job) => job.lease?.expiresAtMs),
    arrayOf(jobs, (job) => job.lease && leaseText(job.lease)),
    arrayOf(jobs, (job) => job.holdsKey),
    arrayOf(jobs, (job) => job.waitKey),
    arrayOf(jobs, (job) => (isWaiting(job.state) ? twinKey(job) : null)),
    arrayOf(jobs, (job) => job.cause && JSON.stringify(job.cause)),
  ];
}
