import type { Job } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { type OpenTransaction, type Statement, statement, type Value } from "../../database/database.js";
import { only } from "../../database/indexed.js";
import { expectation } from "../expectation.js";
import { type Addresses, addressOf, leaseText, notesOf } from "../stored-job.js";

// The three steps of nearly every job. They do what the statements in jobs.ts do, at half the cost: that goes by
// the number of arrays. In the select list, unnest streams its arrays instead of copying each to a tuple store.
// Within one transaction, jobs all start and finish at one time, and their leases expire together.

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

// A job with a lease starts, and any other succeeds. They share a statement, whose set-up costs as much as ten rows.
//
// A remembered address saves a look-up, but the table may have been rewritten since, and nothing tells a ledger of a
// row that was deleted or changed by hand. So it checks each row, and that it found them all. Joining on the address
// alone leaves one plan.
const advance = statement<Addresses>(`
  with changed as (
    update evenkeel.job_states s set
      state = case when u.lease is null then 'succeeded' else 'running' end, event_seq = s.event_seq + 1,
      attempt = s.attempt + (u.lease is not null)::integer, worker_id = u.worker_id, lease = u.lease,
      started_at = case when u.lease is null then s.started_at else $8::float8 end,
      finished_at = case when u.lease is null then $8::float8 end,
      lease_expires_at = case when u.lease is not null then $9::float8 end,
      unknown_since = case when u.lease is not null then s.unknown_since end,
      cost_ms = u.cost_ms, cpu_ms = u.cpu_ms, output = u.output,
      cancel_requested = false, holds_key = false, wait_key = null, queueing_key = null
    from (
      select unnest($1::text::uuid[]) as id, unnest($2::text::tid[]) as row, unnest($3::text::float8[]) as cost_ms,
        unnest($4::text::float8[]) as cpu_ms, unnest($5::text::text[]) as worker_id, unnest($6::text::text[]) as lease,
        unnest($7::text::text[]) as output
    ) u
    where s.ctid = coalesce(u.row, (select ctid from evenkeel.job_states where id = u.id)) and s.id is not distinct from u.id
      and case when u.lease is null then s.state = 'running'
        else s.state = 'ready' and (select true from evenkeel.jobs where id = u.id) end
    returning s.ctid
  )
  select json_agg(ctid) as rows, ${expectation("count(*) = $10", "a job has been deleted or changed")} from changed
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

/** Jobs that went straight from ready to running, or from running to succeeded. */
export function writeAdvanced(tx: OpenTransaction, started: readonly Job[], succeeded: readonly Job[]): void {
  const jobs = [...started, ...succeeded];
  if (jobs.length === 0) return;
  const hasOutput = succeeded.some((job) => job.newOutput !== undefined);
  // An array that is shorter than the others is filled up with nulls.
  sendAndLocate(tx, advance, jobs, [
    arrayOf(jobs, (job) => job.id),
    arrayOf(jobs, addressOf),
    arrayOf(jobs, (job) => job.costMs),
    arrayOf(jobs, (job) => job.cpuMs),
    arrayOf(started, (job) => job.lease?.workerId),
    arrayOf(started, (job) => job.lease && leaseText(job.lease)),
    hasOutput ? arrayOf(jobs, (job) => job.newOutput) : "{}",
    started[0]?.startedAtMs ?? succeeded[0]?.finishedAtMs ?? null,
    started[0]?.lease?.expiresAtMs ?? null,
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
