import type { ProcessHealth, ProcessOverview } from "@evenkeel/core/internal";
import { type Database, statement } from "../database/database.js";
import { only, read } from "../database/indexed.js";
import { goneForMs } from "../processes/processes.js";

export async function processHealth(
  database: Database,
  { offset, limit }: { offset: number; limit: number },
): Promise<ProcessOverview> {
  const { totals, listed } = only(await read(database, overview, [offset, limit]));
  const all = (listed ?? []).map((row) => ({
    ...row,
    startedAt: new Date(row.startedAt),
    seenAt: new Date(row.seenAt),
  }));
  const ofKind = (kind: ProcessHealth["kind"]) => all.filter((process) => process.kind === kind);
  return { workers: ofKind("worker"), dispatchers: ofKind("dispatcher"), totals };
}

type Row = Omit<ProcessHealth, "startedAt" | "seenAt"> & { startedAt: number; seenAt: number };

// An entry lasts for a lease and is renewed six times in it, so after a quarter of it a heartbeat has been missed.
const overview = statement<Pick<ProcessOverview, "totals"> & { listed: Row[] | null }>(`
  with clock as materialized (select evenkeel.now_ms() as now),
  known as materialized (
    select p.*, case when expires_at <= now then 'gone'
      when now - seen_at > greatest((expires_at - seen_at) / 4, 1500) then 'silent' else 'live' end as health
    from clock, (
      select * from evenkeel.processes
      union all
      select * from evenkeel.gone_processes g where (select true from evenkeel.processes where id = g.id) is null
    ) p
    where expires_at > now - ${goneForMs}
  ),
  ranked as (
    select *, row_number() over (
      partition by kind
      order by strpos('silent gone live', health), case when health = 'gone' then -seen_at end, host, id
    ) as place
    from known
  )
  select (
    select json_build_object(
      'live', count(*) filter (where health = 'live'), 'silent', count(*) filter (where health = 'silent'),
      'gone', count(*) filter (where health = 'gone'), 'slots', coalesce(sum(slots) filter (where health = 'live'), 0),
      'running', coalesce(sum((select count(*) from evenkeel.job_states where worker_id = known.id)) filter (where health = 'live'), 0)
    ) from known where kind = 'worker'
  ) as totals, (
    select json_agg(json_build_object(
      'id', p.id, 'kind', p.kind, 'host', p.host, 'pid', p.pid, 'size', p.size, 'queues', p.queues, 'slots', p.slots,
      'health', p.health, 'startedAt', p.started_at, 'seenAt', p.seen_at, 'running', coalesce(cardinality(held.ids), 0),
      'jobs', (
        select coalesce(json_agg(json_build_object('id', j.id, 'name', j.name, 'tenant', j.tenant, 'state', s.state)), '[]')
        from unnest(held.ids[1:100]) as job (id)
        cross join lateral (select id, name, tenant from evenkeel.jobs where id = job.id limit 1) j
        cross join lateral (select state from evenkeel.job_states where id = job.id limit 1) s
      )
    ) order by p.place)
    from ranked p, lateral (
      select array_agg(id order by id) as ids from (
        select id from evenkeel.job_states where worker_id = p.id
        union
        -- Leases that it lost long before it fell silent are not what it was running.
        select job_id from evenkeel.lost_attempts
        where worker_id = p.id and p.health <> 'live' and at > p.seen_at - (p.expires_at - p.seen_at) / 2
      ) ids
    ) held
    where case p.kind when 'worker' then place > $1::integer and place <= $1::integer + $2::integer else place <= 100 end
  ) as listed`);
