import type { Job } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { type OpenTransaction, statement } from "../../database/database.js";
import { leaseText } from "../stored-job.js";

// The three steps of nearly every job. They do what the statements in jobs.ts do, at half the cost: that goes by
// the number of arrays. In the select list, unnest streams its arrays instead of copying each to a tuple store.

const arrive = statement(`
  insert into evenkeel.job_states (
    id, tenant, size, share_id, priority, intake_seq, enqueue_seq, run_at,
    state, event_seq, attempt, failures, cost_ms, cpu_ms, cancel_requested, holds_key
  )
  select unnest($1::text::uuid[]), unnest($2::text::text[]), unnest($3::text::text[]), unnest($4::text::bigint[]),
    unnest($5::text::integer[]), unnest($6::text::bigint[]), unnest($7::text::bigint[]), unnest($8::text::float8[]),
    'ready', 1, 0, 0, 0, 0, false, false
`);

// A ledger may have held these jobs for a while, and nothing tells it of a row that was deleted or changed by hand.
// So each of the two checks that it found all its rows. As in jobs.ts, joining on the row's address leaves one plan, and
// so does hiding the state from the index of ready jobs.

const start = statement(`
  with changed as (
    update evenkeel.job_states s set
      state = 'running', attempt = s.attempt + 1, event_seq = s.event_seq + 1, started_at = $4, lease_expires_at = $5,
      worker_id = u.worker_id, lease = u.lease, holds_key = false, wait_key = null, queueing_key = null
    from (select unnest($1::text::uuid[]) as id, unnest($2::text::text[]) as worker_id, unnest($3::text::text[]) as lease) u
    where s.ctid = (select ctid from evenkeel.job_states where id = u.id) and s.state || '' = 'ready'
      and (select true from evenkeel.jobs where id = u.id)
    returning 1
  )
  select evenkeel.expect(count(*) = $6, 'a job that was to start is not ready') from changed
`);

const succeed = statement(`
  with changed as (
    update evenkeel.job_states s set
      state = 'succeeded', event_seq = s.event_seq + 1, finished_at = $5, cost_ms = u.cost_ms, cpu_ms = u.cpu_ms,
      output = u.output, worker_id = null, lease_expires_at = null, lease = null, cancel_requested = false, unknown_since = null
    from (
      select unnest($1::text::uuid[]) as id, unnest($2::text::float8[]) as cost_ms, unnest($3::text::float8[]) as cpu_ms,
        unnest($4::text::text[]) as output
    ) u
    where s.ctid = (select ctid from evenkeel.job_states where id = u.id) and s.state = 'running'
    returning 1
  )
  select evenkeel.expect(count(*) = $6, 'a job that has succeeded is not running') from changed
`);

/** New jobs with no key that are ready. */
export function writeArrived(tx: OpenTransaction, jobs: readonly Job[]): void {
  if (jobs.length === 0) return;
  tx.send(arrive, [
    arrayOf(jobs, (job) => job.id),
    arrayOf(jobs, (job) => job.share.account.id),
    arrayOf(jobs, (job) => job.share.lane.size),
    arrayOf(jobs, (job) => job.share.id),
    arrayOf(jobs, (job) => job.priority),
    arrayOf(jobs, (job) => job.intakeSeq),
    arrayOf(jobs, (job) => job.enqueueSeq),
    arrayOf(jobs, (job) => job.runAtMs),
  ]);
}

/** Jobs that went straight from ready to running. One transaction's leases all start and expire together. */
export function writeStarted(tx: OpenTransaction, jobs: readonly Job[]): void {
  const [first] = jobs;
  if (!first?.lease) return;
  tx.send(start, [
    arrayOf(jobs, (job) => job.id),
    arrayOf(jobs, (job) => job.lease?.workerId),
    arrayOf(jobs, (job) => job.lease && leaseText(job.lease)),
    first.startedAtMs,
    first.lease.expiresAtMs,
    jobs.length,
  ]);
}

/** One transaction's jobs all finish at one time. */
export function writeSucceeded(tx: OpenTransaction, jobs: readonly Job[]): void {
  const [first] = jobs;
  if (!first) return;
  tx.send(succeed, [
    arrayOf(jobs, (job) => job.id),
    arrayOf(jobs, (job) => job.costMs),
    arrayOf(jobs, (job) => job.cpuMs),
    arrayOf(jobs, (job) => job.newOutput),
    first.finishedAtMs,
    jobs.length,
  ]);
}
