import type { JobType, JobTypeStore } from "@evenkeel/core";
import { type Database, statement } from "../database/database.js";
import { read } from "../database/indexed.js";
import type { Scheduler } from "../scheduler/scheduler.js";

// Nothing counts jobs by name, since every round would pay for it. So the names come from a bounded number of jobs.
const listTypes = statement<JobType>(`
  select name, bool_or(paused) as paused, sum(running)::integer as running
  from (
    select name, paused, 0 as running from evenkeel.type_pauses
    union all
    select j.name, false, 1 from evenkeel.job_states s
    cross join lateral (select name from evenkeel.jobs where id = s.id offset 0) j
    where s.worker_id is not null
    union all
    (select name, false, 0 from evenkeel.jobs order by id desc limit 10000)
  ) parts
  group by name order by name`);

export function createJobTypes(database: Database, scheduler: Scheduler): JobTypeStore {
  const list = () => read(database, listTypes);
  return {
    list,
    async setPaused(name, paused) {
      await scheduler.setTypePaused(name, paused);
      return { name, paused, running: (await list()).find((type) => type.name === name)?.running ?? 0 };
    },
  };
}
