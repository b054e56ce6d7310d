import type { JobQuery } from "@evenkeel/core";
import { listOf } from "../database/arrays.js";
import type { Value } from "../database/database.js";
import { childPrefix } from "../steps/child-rules.js";
import { isJobId } from "./job-id.js";

/** Whether job `j`, with its state `s` if it has one, matches the parameters of `filterValues`. */
export const matchesFilter = `(
  ($1::text is null or j.tenant = any ($1::text::text[]))
  and ($2::text is null or j.name = $2::text)
  and ($3::text is null or j.queue = $3::text)
  and ($4::text is null or coalesce(
    s.state, case when j.run_at > (select evenkeel.now_ms()) then 'scheduled' else 'ready' end
  ) = any ($4::text::text[]))
  and ($5::float8 is null or floor(j.created_at) > $5::float8)
  and ($6::float8 is null or floor(j.created_at) < $6::float8)
  and ($7::float8 is null or floor(s.finished_at) > $7::float8)
  and ($8::float8 is null or floor(s.finished_at) < $8::float8)
  and ($10::text is null or j.rules::jsonb -> 'tags' @> to_jsonb($10::text))
  and ($12::text is null or starts_with(j.rules, '${childPrefix}' || $12::text || '"'))
  and ($11::text is null or s.worker_id = $11::text)
  and ($9::text is null or (s.errors is not null and exists (
    select from unnest(s.errors) as e
    where strpos(lower(concat(e ->> 'name', ': ', e ->> 'message')), lower($9::text)) > 0
      -- The causes in a stack count, but not its frames, or "timeout" would find every error that a timer led to.
      or case when strpos(lower(e ->> 'stack'), lower($9::text)) > 0 then strpos(lower(regexp_replace(
        substring(e ->> 'stack' from '[[.newline.]](?:Caused by|Details): .*'), '^[[:blank:]]+at .*$', '', 'gn'
      )), lower($9::text)) > 0 end
  )))
)`;

/** Ids that include all jobs in the filter's states, "succeeded" aside, from the indexes that rounds keep. */
export const idsInLiveStates = `(
  select id from evenkeel.job_states
  where state = 'ready' and 'ready' = any ($4::text::text[]) and ($1::text is null or tenant = any ($1::text::text[]))
  union all
  select id from evenkeel.job_states
  where state = 'scheduled' and 'scheduled' = any ($4::text::text[])
    and ($1::text is null or tenant = any ($1::text::text[]))
  union all
  select id from evenkeel.job_states where worker_id is not null and 'running' = any ($4::text::text[])
  union all
  select unnest(job_ids) from evenkeel.arrivals
  where $4::text::text[] && '{ready,scheduled}' and ($1::text is null or tenant = any ($1::text::text[]))
  offset 0
)`;

/** The ids of the jobs that the filter's worker runs. */
export const idsOfWorker = "(select id from evenkeel.job_states where worker_id = $11::text offset 0)";

export function filterValues(query: JobQuery): Value[] {
  return [
    query.tenants ? listOf(new Set(query.tenants)) : null,
    query.name ?? null,
    query.queue ?? null,
    query.states ? listOf(new Set(query.states)) : null,
    query.createdAfterMs ?? null,
    query.createdBeforeMs ?? null,
    query.finishedAfterMs ?? null,
    query.finishedBeforeMs ?? null,
    query.error ?? null,
    query.tag ?? null,
    query.worker ?? null,
    // Text that is no id names a job that does not exist.
    query.parent === undefined
      ? null
      : isJobId(query.parent)
        ? query.parent
        : "00000000-0000-0000-0000-000000000000",
  ];
}

/** Most jobs end up succeeded, and no index lists those by id. */
export function hasIndexedStates(query: JobQuery): boolean {
  return query.states !== undefined && !query.states.includes("succeeded");
}
