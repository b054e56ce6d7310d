import type { JobQuery } from "@evenkeel/core";
import { isFinal, jobStates } from "@evenkeel/core/kit";
import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { only, planAfresh, read } from "../database/indexed.js";
import { areStatesCrowded } from "./crowded-states.js";
import { filterValues, hasIndexedStates, idsInLiveStates, idsOfWorker, matchesFilter } from "./filter.js";

const patienceMs = 120_000;

/** Exact, by the cheapest means that the filter allows: counters, then an index, and only then the jobs. */
export async function countJobs(database: Database, query: JobQuery): Promise<number> {
  const { tenants, queue, states = jobStates, ...rest } = query;
  const hasFinal = states.some(isFinal);
  if (Object.values(rest).every((value) => value === undefined)) {
    const values = [listOf(new Set(states)), queue ?? null];
    if (!tenants && (queue === undefined || !hasFinal))
      return only(await read(database, fromLanes, values)).count;
    // A share counts its scheduled and its blocked jobs as one.
    if (tenants && !hasFinal && states.includes("scheduled") === states.includes("blocked")) {
      return only(await read(database, fromShares, [...values, listOf(new Set(tenants))])).count;
    }
  }
  const values = filterValues(query);
  if (query.worker !== undefined) return only(await read(database, byWorker, values)).count;
  if (query.parent !== undefined) return only(await read(database, byParent, values)).count;
  if (query.tag !== undefined) {
    const isAlone = values.filter((value) => value !== null).length === 1;
    return only(await (isAlone ? read(database, ofTag, [query.tag]) : read(database, byTag, values))).count;
  }
  if (hasIndexedStates(query) && !(await areStatesCrowded(database, query)))
    return only(await read(database, byState, values)).count;
  return only(await read(database, byJob, values, planAfresh)).count;
}

// Finished jobs have no counter, which every round would have to share with retention. Their index is narrow.
const fromLanes = statement<{ count: number }>(
  `select ((
    select coalesce(sum(
      scheduled * ('scheduled' = any ($1::text::text[]))::integer + ready * ('ready' = any ($1::text::text[]))::integer
      + blocked * ('blocked' = any ($1::text::text[]))::integer + running * ('running' = any ($1::text::text[]))::integer
    ), 0)
    from evenkeel.lanes where $2::text is null or queue = $2::text
  ) + (
    select count(distinct id) from evenkeel.arriving
    where $1::text::text[] && '{ready,scheduled}' and ($2::text is null or queue = $2::text)
      and case when run_at > (select evenkeel.now_ms()) then 'scheduled' else 'ready' end = any ($1::text::text[])
  ) + (
    select count(*) from evenkeel.job_states where finished_at is not null and state = any ($1::text::text[])
  ))::bigint as count`,
  patienceMs,
);

const fromShares = statement<{ count: number }>(
  `select ((
    select coalesce(sum(
      (backlog - ready) * ('scheduled' = any ($1::text::text[]))::integer
      + ready * ('ready' = any ($1::text::text[]))::integer + running * ('running' = any ($1::text::text[]))::integer
    ), 0)
    from evenkeel.shares where tenant = any ($3::text::text[]) and ($2::text is null or queue = $2::text)
  ) + (
    select count(distinct id) from evenkeel.arriving
    where tenant = any ($3::text::text[]) and ($2::text is null or queue = $2::text)
      and case when run_at > (select evenkeel.now_ms()) then 'scheduled' else 'ready' end = any ($1::text::text[])
  ))::bigint as count`,
  patienceMs,
);

/** Counts the jobs that match, among some candidates. */
const among = (ids: string) =>
  statement<{ count: number }>(
    `select count(*) from ${ids} c
    cross join lateral (select * from evenkeel.jobs where id = c.id limit 1) j
    left join lateral (select * from evenkeel.job_states where id = c.id limit 1) s on true
    where ${matchesFilter}`,
    patienceMs,
  );

const byState = among(`(
  select id from ${idsInLiveStates} live
  union
  select id from evenkeel.job_states
  where state in ('blocked', 'failed', 'cancelled') and state = any ($4::text::text[])
    and ($1::text is null or tenant = any ($1::text::text[]))
)`);

const byWorker = among(idsOfWorker);

const byParent = among(
  "(select id from evenkeel.children_of($12::text::uuid, null, null, false, 2147483647) as id)",
);

const ofTag = statement<{ count: number }>(
  "select count(*) from evenkeel.tags where tag = $1::text",
  patienceMs,
);

const byTag = among("(select job_id as id from evenkeel.tags where tag = $10::text)");

// Planned with its values, so the tests that the filter leaves out fall away, and the join with them.
const byJob = statement<{ count: number }>(
  `select count(*) from evenkeel.jobs j left join evenkeel.job_states s on s.id = j.id where ${matchesFilter}`,
  patienceMs,
);
