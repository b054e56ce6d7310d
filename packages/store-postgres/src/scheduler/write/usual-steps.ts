import type { Job } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { type OpenTransaction, type Statement, statement, type Value } from "../../database/database.js";
import { only } from "../../database/indexed.js";
import { type Addresses, addressOf, leaseText, notesOf } from "../stored-job.js";

// The three steps of nearly every job. They do what the statements in jobs.ts do, at half the cost: that goes by
// the number of arrays. In the select list, unnest streams its arrays instead of copying each to a tuple store.
// Within one transaction, all leases start and expire together, and all jobs finish together.

const arrive = statement<Addresses>(`
  with added as (
    insert into evenkeel.job_states (
      id, tenant, size, share_id, priority, intake_seq, enqueue_seq, run_at, worker_id, lease, state, event_seq, attempt,
      started_at, lease_expires_at, failures, cost_ms, cpu_ms, cancel_requested, holds_key
    )
    select *, case when lease is null then 'ready' else 'running' end, case when lease is null then 1 else 2 end,
      (lease is not null)::integer, case when lease is not null then $11::float8 end,
      case when lease is not null then $12::float8 end, 0, 0, 0, false, false
    from (
      select unnest($1::text::uuid[]), unnest($2::text::text[]), unnest($3::text::text[]), unnest($4::text::bigint[]),
        unnest($5::text::integer[]), unnest($6::text::bigint[]), unnest($7::text::bigint[]), unnest($8::text::float8[]),
        unnest($9::text::text[]), unnest($10::text::text[]) as lease
    ) u
    returning ctid
  )
  select json_agg(ctid) as rows from added
`);

// A remembered address saves a look-up, but the table may have been rewritten since, and nothing tells a ledger of a
// row that was deleted or changed by hand. So these two check each row, and that they found them all. Joining on
// the address leaves one plan, and so does hiding the state from the index of ready jobs.

const start = statement<Addresses>(`
  with changed as (
    update evenkeel.job_states s set
      state = 'running', attempt = s.attempt + 1, event_seq = s.event_seq + 1, started_at = $5, lease_expires_at = $6,
      worker_id = u.worker_id, lease = u.lease, holds_key = false, wait_key = null, queueing_key = null
    from (
      select unnest($1::text::uuid[]) as id, unnest($2::text::tid[]) as row, unnest($3::text::text[]) as worker_id,
        unnest($4::text::text[]) as lease
    ) u
    where s.ctid = coalesce(u.row, (select ctid from evenkeel.job_states where id = u.id))
      and s.id is not distinct from u.id and s.state || '' = 'ready' and (select true from evenkeel.jobs where id = u.id)
    returning s.ctid
  )
  select json_agg(ctid) as rows, evenkeel.expect(count(*) = $7, 'a job that was to start is not ready') from changed
`);

const succeed = statement(`
  with changed as (
    update evenkeel.job_states s set
      state = 'succeeded', event_seq = s.event_seq + 1, finished_at = $6, cost_ms = u.cost_ms, cpu_ms = u.cpu_ms,
      output = u.output, worker_id = null, lease_expires_at = null, lease = null, cancel_requested = false, unknown_since = null
    from (
      select unnest($1::text::uuid[]) as id, unnest($2::text::tid[]) as row, unnest($3::text::float8[]) as cost_ms,
        unnest($4::text::float8[]) as cpu_ms, unnest($5::text::text[]) as output
    ) u
    where s.ctid = coalesce(u.row, (select ctid from evenkeel.job_states where id = u.id))
      and s.id is not distinct from u.id and s.state = 'running'
    returning 1
  )
  select evenkeel.expect(count(*) = $7, 'a job that has succeeded is not running') from changed
`);

/** New jobs with no key that are ready, or have started at once. */
export function writeArrived(tx: OpenTransaction, jobs: readonly Job[]): void {
  if (jobs.length === 0) return;
  const started = jobs.find((job) => job.lease);
  sendAndLocate(tx, arrive, jobs, [
    arrayOf(jobs, (job) => job.id),
    arrayOf(jobs, (job) => job.share.account.id),
    arrayOf(jobs, (job) => job.share.lane.size),
    arrayOf(jobs, (job) => job.share.id),
    arrayOf(jobs, (job) => job.priority),
    arrayOf(jobs, (job) => job.intakeSeq),
    arrayOf(jobs, (job) => job.enqueueSeq),
    arrayOf(jobs, (job) => job.runAtMs),
    started ? arrayOf(jobs, (job) => job.lease?.workerId) : "{}",
    started ? arrayOf(jobs, (job) => job.lease && leaseText(job.lease)) : "{}",
    started?.startedAtMs ?? null,
    started?.lease?.expiresAtMs ?? null,
  ]);
}

/** Jobs that went straight from ready to running. */
export function writeStarted(tx: OpenTransaction, jobs: readonly Job[]): void {
  const [first] = jobs;
  if (!first?.lease) return;
  sendAndLocate(tx, start, jobs, [
    arrayOf(jobs, (job) => job.id),
    arrayOf(jobs, addressOf),
    arrayOf(jobs, (job) => job.lease?.workerId),
    arrayOf(jobs, (job) => job.lease && leaseText(job.lease)),
    first.startedAtMs,
    first.lease.expiresAtMs,
    jobs.length,
  ]);
}

export function writeSucceeded(tx: OpenTransaction, jobs: readonly Job[]): void {
  const [first] = jobs;
  if (!first) return;
  tx.send(succeed, [
    arrayOf(jobs, (job) => job.id),
    arrayOf(jobs, addressOf),
    arrayOf(jobs, (job) => job.costMs),
    arrayOf(jobs, (job) => job.cpuMs),
    arrayOf(jobs, (job) => job.newOutput),
    first.finishedAtMs,
    jobs.length,
  ]);
}

/** Sends a write, and notes where it has put each job's row once the answer comes. Nothing waits for that. */
function sendAndLocate(
  tx: OpenTransaction,
  write: Statement<Addresses>,
  jobs: readonly Job[],
  values: Value[],
): void {
  const addresses: Addresses = { rows: [] };
  for (const [index, job] of jobs.entries()) {
    const notes = notesOf(job);
    notes.addresses = addresses;
    notes.addressIndex = index;
  }
  tx.send(write, values, (answer) => Object.assign(addresses, only(answer)));
}
