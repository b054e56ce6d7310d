import type { JobQuery } from "@evenkeel/core";
import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { only, read } from "../database/indexed.js";

/**
 * Whether so many jobs are in the filter's states that a walk over all jobs beats looking each of them up. A look-up
 * costs about as much as twenty rows of a walk.
 */
export async function areStatesCrowded(database: Database, { states = [] }: JobQuery): Promise<boolean> {
  return only(await read(database, crowded, [listOf(new Set(states))])).isCrowded;
}

const crowded = statement<{ isCrowded: boolean }>(`
  select (
    select coalesce(sum(
      scheduled * ('scheduled' = any ($1::text::text[]))::integer + ready * ('ready' = any ($1::text::text[]))::integer
      + blocked * ('blocked' = any ($1::text::text[]))::integer
    ), 0) from evenkeel.lanes
  ) + (
    select count(*) from (
      select from evenkeel.job_states where finished_at is not null and state = any ($1::text::text[]) limit 200000
    ) finished
  ) > greatest(20000, (select reltuples / 20 from pg_class where oid = 'evenkeel.jobs'::regclass)) as "isCrowded"`);
