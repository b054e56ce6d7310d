import type { JobState } from "@evenkeel/core";
import type { OverviewStore, SkipCause } from "@evenkeel/core/internal";
import { arrayOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { only, read } from "../database/indexed.js";
import { recentFailures } from "./failures.js";
import { laneHealth } from "./lane-health.js";
import { processHealth } from "./process-health.js";
import { laneStanding } from "./standings.js";
import { searchTenants, tenantStanding } from "./tenant-search.js";

export function createOverview(database: Database): OverviewStore {
  return {
    now: async () => new Date(only(await database.query(clock)).now),
    lanes: () => laneHealth(database),
    shares: (lane, limit, including) => laneStanding(database, lane, limit, including),
    failures: (withinMs) => recentFailures(database, withinMs),
    processes: (page) => processHealth(database, page),
    tenants: (search) => searchTenants(database, search),
    tenant: (id) => tenantStanding(database, id),
    async scheduleOutcomes(schedules) {
      const names = [arrayOf(schedules, ({ tenant }) => tenant), arrayOf(schedules, ({ key }) => key)];
      return (await read(database, outcomes, names)).map(({ state, at, cause }) => ({
        lastJobState: state,
        lastSkip: cause && { at: new Date(at), cause },
      }));
    },
  };
}

const clock = statement<{ now: number }>("select evenkeel.now_ms() as now");

const outcomes = statement<{ state: JobState | null; at: number; cause: SkipCause | null }>(`
  select skip.at, skip.cause, (
    select coalesce((select state from evenkeel.job_states where id = j.id), 'ready') from evenkeel.jobs j
    where j.id = (select last_job_id from evenkeel.schedules where tenant = named.tenant and key = named.key)
  ) as state
  from unnest($1::text::text[], $2::text::text[]) with ordinality as named (tenant, key, n)
  left join lateral (
    select at, cause from evenkeel.skipped_ticks where tenant = named.tenant and key = named.key limit 1
  ) skip on true
  order by named.n`);
