import { arrayOf } from "../database/arrays.js";
import { statement } from "../database/database.js";
import type { DueSchedule, TickDecision } from "./decide-tick.js";

/** Remembers why a tick gave no job, which nothing else would show. */
export const noteSkips = statement(`
  insert into evenkeel.skipped_ticks
  select * from unnest($1::text::text[], $2::text::text[], $3::text::float8[], $4::text::text[])
  on conflict (tenant, key) do update set at = excluded.at, cause = excluded.cause`);

export function skipValues(skips: readonly (Partial<TickDecision> & { schedule: DueSchedule })[]): string[] {
  return [
    arrayOf(skips, ({ schedule }) => schedule.tenant),
    arrayOf(skips, ({ schedule }) => schedule.key),
    arrayOf(skips, ({ schedule, tickAt }) => tickAt ?? schedule.next_at),
    arrayOf(skips, ({ skipped }) => skipped),
  ];
}
