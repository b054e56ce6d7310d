import { arrayOf, listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { read, useIndexes } from "../database/indexed.js";
import { isJobId } from "../jobs/job-id.js";
import { removeJobs } from "./remove-jobs.js";

const jobsPerBatch = 500;
const rowsPerBatch = 5_000;
/** How long to leave a removed job whose children have not all finished. */
const restMs = 10_000;

interface Leftover {
  job_id: string;
  /** Only its state was deleted, as when it was set aside. */
  is_back: boolean;
  after: string | null;
  children: string[];
  is_last: boolean;
}

const withNextChildren = (chosen: string) =>
  statement<Leftover>(`
    select job_id, is_back, after, to_json(ids[:most]) as children, cardinality(ids) <= most as is_last from (
      select *, array(select evenkeel.children_of(job_id, null, after, false, most + 1) where not is_back) as ids from (
        select *, (${rowsPerBatch} / count(*) over ())::integer as most,
          exists (select from evenkeel.jobs where id = job_id) as is_back
        from (select * from evenkeel.leftovers ${chosen} limit ${jobsPerBatch}) chosen
      ) l offset 0
    ) batch`);

const due = withNextChildren("where look_at <= (select evenkeel.now_ms()) order by look_at");
const named = withNextChildren("where job_id = any($1::text::uuid[])");

const tables = ["steps", "notifications", "parts", "groups", "waits", "cascades"];

// The parts are the way to the children, so nothing of a job goes while it has any.
const removeRows = statement(`
  with childless as materialized (
    select array(
      select id from unnest($1::text::uuid[]) as id where not exists (select from evenkeel.children_of(id, null, null, false, 1))
    ) as ids
  ), ${tables.map(
    (table) => `${table} as (
      delete from evenkeel.${table} where ctid = any(array(
        select ctid from evenkeel.${table} where job_id = any((select ids from childless)::uuid[])
        limit ${rowsPerBatch} for update skip locked
      ))
    )`,
  )}
  select`);

// Each goes to the back of the line, so that one huge tree keeps no other waiting.
const moveOn = statement(`
  update evenkeel.leftovers l set after = u.after, look_at = (select evenkeel.now_ms()) - 1 + case
    when u.after is null and exists (select from evenkeel.children_of(u.job_id, null, null, false, 1)) then ${restMs} else 0 end
  from unnest($1::text::uuid[], $2::text::uuid[]) u (job_id, after)
  where l.ctid = (select ctid from evenkeel.leftovers where job_id = u.job_id for update skip locked)`);

const forget = statement(`
  delete from evenkeel.leftovers where ctid = any(array(
    select ctid from evenkeel.leftovers l where job_id = any($1::text::uuid[]) and (
      job_id = any($2::text::uuid[])
        or coalesce(${tables.map((table) => `(select true from evenkeel.${table} where job_id = l.job_id limit 1)`)}) is null
    ) for update skip locked
  ))`);

/**
 * Removes one batch of what removed jobs have left: finished children, and then steps and notifications. A child that
 * has not finished is left to do so. It counts the children, and `more` is false only when there was nothing to do.
 */
export async function removeLeftovers(
  database: Database,
  of?: readonly string[],
): Promise<{ jobs: number; more: boolean }> {
  const leftovers = await (of ? read(database, named, [listOf(of.filter(isJobId))]) : read(database, due));
  if (leftovers.length === 0) return { jobs: 0, more: false };
  const removed = await removeJobs(
    database,
    leftovers.flatMap(({ children }) => children),
  );
  const idsOf = (some: readonly Leftover[]) => arrayOf(some, (leftover) => leftover.job_id);
  await database.transaction(async (tx) => {
    tx.send(useIndexes);
    tx.send(removeRows, [idsOf(leftovers.filter((each) => each.is_last && !each.is_back))]);
    tx.send(forget, [idsOf(leftovers), idsOf(leftovers.filter((each) => each.is_back))]);
    tx.send(moveOn, [
      idsOf(leftovers),
      arrayOf(leftovers, (each) => (each.is_last ? null : each.children.at(-1))),
    ]);
  });
  return { jobs: removed.length, more: true };
}

/** Removes finished jobs, with a first batch of their children and steps. Upkeep removes the rest. */
export async function removeTrees(database: Database, ids: readonly string[]): Promise<string[]> {
  const removed = await removeJobs(database, ids);
  if (removed.length > 0) await removeLeftovers(database, removed);
  return removed;
}
