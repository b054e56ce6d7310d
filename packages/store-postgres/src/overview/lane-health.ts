import type { Lane, LaneHealth } from "@evenkeel/core/internal";
import { type Database, statement } from "../database/database.js";
import { planAfresh, read } from "../database/indexed.js";
import { listLanes } from "../insight/lanes.js";
import { oldestReady } from "./oldest-ready.js";

export async function laneHealth(database: Database): Promise<LaneHealth[]> {
  const [lanes, oldest, starts, runs, unhandled] = await Promise.all([
    listLanes(database),
    read(database, oldestJobs, [], planAfresh).then(byLane),
    read(database, latestStarts).then(byLane),
    read(database, workersRun).then(byLane),
    read(database, unhandledJobs).then(byLane),
  ]);
  return lanes.map((lane) => ({
    ...lane,
    oldest: oldest(lane) ?? null,
    sinceStartMs: starts(lane) ?? null,
    workersRun: runs(lane) ?? [],
    unhandled: unhandled(lane) ?? [],
  }));
}

type Fact<Name extends keyof LaneHealth> = Lane & { fact: LaneHealth[Name] };

function byLane<Value>(rows: (Lane & { fact: Value })[]): (lane: Lane) => Value | undefined {
  const keyOf = ({ queue, size }: Lane) => `${size} ${queue}`;
  const facts = new Map(rows.map((row) => [keyOf(row), row.fact]));
  return (lane) => facts.get(keyOf(lane));
}

// The oldest job is nearly always some share's next one. If not, it waits behind higher priorities, most likely in a
// long backlog. So those two kinds of share are looked into, and not all 100,000.
const oldestJobs = statement<Fact<"oldest">>(`
  select l.queue, l.size, json_build_object(
    'jobId', found.id, 'tenant', found.tenant, 'waitMs', greatest(0, (select evenkeel.now_ms()) - found.due_at)
  ) as fact
  from evenkeel.lanes l, lateral (
    select job.id, job.due_at, s.tenant from (
      (select id, tenant, ready, cursors from evenkeel.shares where runnable and lane_id = l.id order by head_seq limit 10)
      union all
      (select id, tenant, ready, cursors from evenkeel.shares where runnable and lane_id = l.id order by ready desc limit 10)
    ) s, lateral ${oldestReady} job
    order by job.due_at limit 1
  ) found
  where l.ready > 0`);

const latestStarts = statement<Fact<"sinceStartMs">>(`
  select j.queue, s.size, greatest(0, (select evenkeel.now_ms()) - max(s.started_at)) as fact from (
    select distinct on (share_id) id, size, started_at from (
      select id, share_id, size, started_at from evenkeel.job_states where worker_id is not null
      union all
      select ended.* from unnest('{succeeded,failed}'::text[]) as final (state), lateral (
        select id, share_id, size, started_at from evenkeel.job_states
        where state = final.state and finished_at is not null order by finished_at desc limit 1000
      ) ended
    ) recent
    where started_at is not null order by share_id, started_at desc
  ) s
  cross join lateral (select queue from evenkeel.jobs where id = s.id limit 1) j
  group by j.queue, s.size`);

const workersRun = statement<Fact<"workersRun">>(`
  with held as materialized (
    select p.queues, p.size as worker_size, j.queue, s.size, count(*) as running
    from evenkeel.processes p
    cross join lateral (select id, size from evenkeel.job_states where worker_id = p.id offset 0) s
    cross join lateral (select queue from evenkeel.jobs where id = s.id limit 1) j
    where p.expires_at > (select evenkeel.now_ms())
    group by 1, 2, 3, 4
  )
  select l.queue, l.size, (
    select json_agg(runs order by running desc) from (
      select queue, size, sum(running) as running from held
      where l.queue = any (queues) and strpos('sm md lg', worker_size) >= strpos('sm md lg', l.size)
      group by queue, size order by running desc limit 5
    ) runs
  ) as fact
  from evenkeel.lanes l where l.ready > 0`);

// Such a job is put off for a minute at the most, so its tenant is among the next to be woken.
const unhandledJobs = statement<Fact<"unhandled">>(`
  with clock as materialized (select evenkeel.now_ms() + 60000 as soon)
  select queue, size, json_agg(json_build_object('name', name, 'jobs', jobs) order by jobs desc, name) as fact from (
    select j.queue, s.size, j.name, count(*) as jobs from (
      select due.* from (
        select id from evenkeel.tenants where wake_at <= (select soon from clock) order by wake_at limit 2000
      ) t, lateral (
        select id, size, unknown_since from evenkeel.job_states
        where state = 'scheduled' and tenant = t.id and run_at <= (select soon from clock) order by run_at limit 1000
      ) due
      limit 20000
    ) s
    cross join lateral (select queue, name from evenkeel.jobs where id = s.id limit 1) j
    where s.unknown_since is not null group by 1, 2, 3
  ) named
  group by queue, size`);
