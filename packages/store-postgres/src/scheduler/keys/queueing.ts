import { type Job, postpone } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { type OpenTransaction, statement } from "../../database/database.js";
import { notesOf } from "../stored-job.js";
import type { Workspace } from "../workspace.js";

// A duplicate's FOR KEY SHARE makes this skip the row, and this makes later duplicates wait for the round.
const pinnedKeys = statement<{ id: string }>(`
  select job.id
  from unnest($1::text::uuid[], $2::text::text[], $3::text::text[], $4::text::text[]) job (id, tenant, name, key)
  where (
    select true from evenkeel.queueing_keys
    where tenant = job.tenant and name = job.name and key = job.key
    for update skip locked
  ) is null
  and (select job_id from evenkeel.queueing_keys where tenant = job.tenant and name = job.name and key = job.key) = job.id
`);

const releaseKeys = statement(`
  delete from evenkeel.queueing_keys
  where ctid = any(array(
    select (
      select ctid from evenkeel.queueing_keys
      where tenant = job.tenant and name = job.name and key = job.key and job_id = job.id
      for update skip locked
    )
    from unnest($1::text::uuid[], $2::text::text[], $3::text::text[], $4::text::text[]) job (id, tenant, name, key)
  ))
`);

const takeReplacements = statement<{ id: string; run_at: number; input_bytes: number | null }>(`
  with taken as (
    delete from evenkeel.replacements where job_id = any($1::text::uuid[]) returning *
  ), latest as (
    select distinct on (job_id) job_id, input,
      max(least(run_at, (select created_at from evenkeel.jobs where id = job_id) + max_wait_ms)) over (partition by job_id) as run_at,
      (select ctid from evenkeel.jobs where id = job_id) as row
    from taken
    where job_id = any($2::text::uuid[])
    order by job_id, id desc
  )
  update evenkeel.jobs set input = latest.input
  from latest where jobs.ctid = latest.row
  returning jobs.id, latest.run_at, octet_length(jobs.input) as input_bytes
`);

/** Locks the jobs' queueing keys, and returns the jobs whose key an open transaction has pinned. */
export async function readPinned(tx: OpenTransaction, jobs: readonly Job[]): Promise<Set<string>> {
  if (jobs.length === 0) return new Set();
  return new Set((await tx.query(pinnedKeys, keysOf(jobs))).map((row) => row.id));
}

export function releaseQueueingKeys(tx: OpenTransaction, jobs: readonly Job[]): void {
  if (jobs.length > 0) tx.send(releaseKeys, keysOf(jobs));
}

/** Gives waiting jobs their last replacement's input. Replacements for jobs that have stopped waiting are dropped. */
export async function applyReplacements({ tx, ledger }: Workspace, jobs: readonly Job[]): Promise<void> {
  if (jobs.length === 0) return;
  const waiting = jobs.filter((job) => job.holdsKey);
  const rows = await tx.query(takeReplacements, [
    arrayOf(jobs, (job) => job.id),
    arrayOf(waiting, (job) => job.id),
  ]);
  for (const row of rows) {
    const job = ledger.jobs.get(row.id);
    if (!job) continue;
    job.inputBytes = row.input_bytes ?? 0;
    notesOf(job).input = undefined;
    postpone(ledger, job, row.run_at);
  }
}

function keysOf(jobs: readonly Job[]): string[] {
  return [
    arrayOf(jobs, (job) => job.id),
    arrayOf(jobs, (job) => job.share.account.id),
    arrayOf(jobs, (job) => job.name),
    arrayOf(jobs, (job) => job.rules?.queueingLock?.key),
  ];
}
