import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { write } from "../database/indexed.js";
import { isJobId } from "../jobs/job-id.js";

/** Removes those of the jobs that are finished, and returns their ids. */
export async function removeJobs(database: Database, ids: readonly string[]): Promise<string[]> {
  const wanted = ids.filter(isJobId);
  if (wanted.length === 0) return [];
  return (await write(database, byId, [listOf(wanted)])).map((row) => row.id);
}

/** Removes those of the jobs that have been in a final `state` for `keepMs`, and counts them. */
export async function removeOldJobs(
  database: Database,
  ids: readonly string[],
  state: string,
  keepMs: number,
): Promise<number> {
  return ids.length === 0 ? 0 : (await write(database, byAge, [listOf(ids), state, keepMs])).length;
}

// No counter includes a finished job, so this needs no scheduler lock: the row's own lock settles a race with a
// retry. A key that an application's transaction has locked stays behind, and its next submit takes it over.
const removing = (chosen: string) =>
  statement<{ id: string }>(`
    with chosen as materialized (select array(${chosen}) as ids),
    states as (delete from evenkeel.job_states where id = any ((select ids from chosen)::uuid[])),
    idempotency as (
      delete from evenkeel.idempotency_keys where ctid = any (array(
        select ctid from evenkeel.idempotency_keys where job_id = any ((select ids from chosen)::uuid[])
        for update skip locked
      ))
    ),
    queueing as (
      delete from evenkeel.queueing_keys where ctid = any (array(
        select ctid from evenkeel.queueing_keys where job_id = any ((select ids from chosen)::uuid[])
        for update skip locked
      ))
    ),
    replacements as (
      delete from evenkeel.replacements where ctid = any (array(
        select ctid from evenkeel.replacements where job_id = any ((select ids from chosen)::uuid[])
        for update skip locked
      ))
    )
    delete from evenkeel.jobs where id = any ((select ids from chosen)::uuid[]) returning id`);

// coalesce hides the test from the index of all finished jobs, which would otherwise look as good as the key.
const byId = removing(`
  select id from evenkeel.job_states
  where id = any ($1::text::uuid[]) and coalesce(finished_at, 'infinity') < 'infinity' for update skip locked`);

const byAge = removing(`
  select id from evenkeel.job_states
  where id = any ($1::text::uuid[]) and coalesce(state, '') = $2::text
    and coalesce(finished_at, 'infinity') <= (select evenkeel.now_ms()) - $3::float8 for update skip locked`);
