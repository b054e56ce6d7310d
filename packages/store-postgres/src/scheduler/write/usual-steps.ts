import type { Job } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { type OpenTransaction, statement } from "../../database/database.js";
import { leaseText } from "../load/job-rows.js";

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

const start = statement(`
  update evenkeel.job_states s set
    state = 'running', attempt = s.attempt + 1, event_seq = s.event_seq + 1, started_at = $4, lease_expires_at = $5,
    worker_id = u.worker_id, lease = u.lease, holds_key = false, wait_key = null, queueing_key = null
  from (select unnest($1::text::tid[]) as row, unnest($2::text::text[]) as worker_id, unnest($3::text::text[]) as lease) u
  where s.ctid = u.row
`);

const succeed = statement(`
  update evenkeel.job_states s set
    state = 'succeeded', event_seq = s.event_seq + 1, finished_at = $5, cost_ms = u.cost_ms, cpu_ms = u.cpu_ms,
    output = u.output, worker_id = null, lease_expires_at = null, lease = null, cancel_requested = false, unknown_since = null
  from (
    select unnest($1::text::tid[]) as row, unnest($2::text::float8[]) as cost_ms, unnest($3::text::float8[]) as cpu_ms,
      unnest($4::text::text[]) as output
  ) u
  where s.ctid = u.row
`);

export interface Placed {
  job: Job;
  row: string;
}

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
export function writeStarted(tx: OpenTransaction, placed: readonly Placed[]): void {
  const first = placed[0]?.job;
  if (!first?.lease) return;
  tx.send(start, [
    arrayOf(placed, ({ row }) => row),
    arrayOf(placed, ({ job }) => job.lease?.workerId),
    arrayOf(placed, ({ job }) => job.lease && leaseText(job.lease)),
    first.startedAtMs,
    first.lease.expiresAtMs,
  ]);
}

export function writeSucceeded(tx: OpenTransaction, placed: readonly Placed[], nowMs: number): void {
  if (placed.length === 0) return;
  tx.send(succeed, [
    arrayOf(placed, ({ row }) => row),
    arrayOf(placed, ({ job }) => job.costMs),
    arrayOf(placed, ({ job }) => job.cpuMs),
    arrayOf(placed, ({ job }) => job.newOutput),
    nowMs,
  ]);
}
