import type { JobQuery, StorePage } from "@evenkeel/core";
import { invalid } from "@evenkeel/core/kit";
import { type Database, statement } from "../database/database.js";
import { read } from "../database/indexed.js";
import { areStatesCrowded } from "./crowded-states.js";
import { filterValues, hasIndexedStates, idsInLiveStates, idsOfWorker, matchesFilter } from "./filter.js";
import { isJobId } from "./job-id.js";

const widestWindow = 20_000;
const searchMs = 3_000;

// A search's own parameters follow the filter's.
const filterCount = filterValues({}).length;
const cursorAt = `$${filterCount + 1}::uuid`;
const windowAt = `$${filterCount + 2}::integer`;
const limitAt = `$${filterCount + 3}::integer`;

/**
 * A page of matching ids. Every statement looks at a bounded window of candidates, so a rare match among millions
 * of jobs holds no snapshot for long. After `searchMs` the page goes back short, with the place to go on from.
 */
export async function findIds(
  database: Database,
  query: JobQuery,
  { after, limit, order }: StorePage & { order: "oldest" | "newest" },
): Promise<{ ids: string[]; next: string | null }> {
  if (after !== undefined && !isJobId(after)) throw invalid("after", "the next of an earlier page", after);
  const { start, all, byTenant, byState, byTag, byWorker, byParent } = searches[order];
  const filter = filterValues(query);
  const giveUpAt = performance.now() + searchMs;
  const ids: string[] = [];
  let cursor = after ?? start;
  // Walking the jobs is quickest where matches are dense, so one narrow window tries that first.
  const first = query.tenants ? byTenant : all;
  const isNarrow = (query.tenants ?? query.name ?? query.queue) !== undefined;
  let later: typeof first | undefined;
  let search = query.tag === undefined ? first : byTag;
  let window = Math.max(500, 2 * limit + 2);
  for (;;) {
    if (query.parent !== undefined) search = byParent;
    // A worker has so few jobs that no other index could do better.
    if (query.worker !== undefined) search = byWorker;
    const rows = await read(database, search, [...filter, cursor, window, limit + 1 - ids.length]);
    for (const row of rows) if (row.matches) ids.push(row.id);
    if (ids.length > limit) return { ids: ids.slice(0, limit), next: ids[limit - 1] ?? null };
    const last = rows.at(-1);
    if (last?.n !== window) return { ids, next: null };
    cursor = last.id;
    if (performance.now() > giveUpAt) return { ids, next: cursor };
    // A walk tests a tenant, a name and a queue as it goes, where the index of states needs a look-up for each job.
    later ??=
      hasIndexedStates(query) && !(isNarrow && (await areStatesCrowded(database, query))) ? byState : first;
    // Either the tag or the rest of the filter may be the rare one. They take turns, and the rare one leaps ahead.
    search = query.tag !== undefined && (search !== byTag || later === all) ? byTag : later;
    window = Math.min(window * 8, widestWindow);
  }
}

const hasNameAndQueue = "($2::text is null or name = $2::text) and ($3::text is null or queue = $3::text)";

function searchesGoing(direction: "asc" | "desc", start: string) {
  const [past, within] = direction === "asc" ? [">", "<="] : ["<", ">="];
  // Returns the matches, and the window's last candidate if the search got that far.
  // A candidate that `mayMatch` rules out is not looked up.
  const search = (candidates: string, mayMatch = "true") =>
    statement<{ id: string; n: number; matches: boolean | null }>(`
      select id, n, matches from (
        select c.id, c.n, j.id is not null and ${matchesFilter} as matches
        from (
          select id, ${mayMatch} as may_match, row_number() over (order by id ${direction} rows unbounded preceding) as n
          from (${candidates} order by id ${direction} limit ${windowAt}) candidates
        ) c
        left join lateral (select * from evenkeel.jobs where id = c.id and c.may_match limit 1) j on true
        left join lateral (select * from evenkeel.job_states where id = c.id and c.may_match limit 1) s on true
        offset 0
      ) judged
      where matches or n = ${windowAt} limit ${limitAt}`);
  return {
    start,
    all: search(`select id, name, queue from evenkeel.jobs where id ${past} ${cursorAt}`, hasNameAndQueue),
    // Compared as rows, so that only the index on both columns can serve.
    byTenant: search(`
      select id from unnest($1::text::text[]) as wanted (tenant), lateral (
        select id from evenkeel.jobs
        where (tenant, id) ${past} (wanted.tenant, ${cursorAt}) and tenant ${within} wanted.tenant
        order by tenant ${direction}, id ${direction} limit ${windowAt}
      ) of_tenant`),
    byTag: search(
      `select job_id as id from evenkeel.tags where tag = $10::text and job_id ${past} ${cursorAt}`,
    ),
    byWorker: search(`select id from ${idsOfWorker} held where id ${past} ${cursorAt}`),
    byParent: search(
      `select id from evenkeel.children_of($12::text::uuid, null, ${cursorAt}, ${direction === "desc"}, ${windowAt}) as id`,
    ),
    byState: search(`
      select id from ${idsInLiveStates} live where id ${past} ${cursorAt}
      union
      select id from unnest($4::text::text[]) as wanted (state), lateral (
        select id from evenkeel.job_states
        where state in ('blocked', 'failed', 'cancelled')
          and (state, id) ${past} (wanted.state, ${cursorAt}) and state ${within} wanted.state
        order by state ${direction}, id ${direction} limit ${windowAt}
      ) in_state`),
  };
}

const searches = {
  oldest: searchesGoing("asc", "00000000-0000-0000-0000-000000000000"),
  newest: searchesGoing("desc", "ffffffff-ffff-ffff-ffff-ffffffffffff"),
};
