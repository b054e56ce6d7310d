import type { LaneShares, LaneStatus, ShareStatus, Size } from "@evenkeel/core";
import { laneName } from "@evenkeel/core/internal";
import { type Database, statement } from "../database/database.js";
import { only, planAfresh, read } from "../database/indexed.js";
import { readHeldBack } from "../keys/held-back.js";
import { limitedBy, type TenantUse, tierIsFull } from "../tenants/limited-by.js";

export async function listLanes(database: Database): Promise<LaneStatus[]> {
  const statuses = await read(database, lanes, [], planAfresh);
  const heldBack = await readHeldBack(database);
  return statuses.map((lane) => {
    const withKeys = lane.ready - (heldBack.get(laneName(lane)) ?? 0);
    return { ...lane, runnable: Math.max(0, Math.min(lane.runnable, withKeys)) };
  });
}

export async function listShares(
  database: Database,
  lane: { queue: string; size: Size },
  limit: number,
): Promise<LaneShares> {
  const { now, busiest, ...totals } = only(await read(database, shares, [lane.queue, lane.size, limit]));
  return {
    at: new Date(now),
    ...totals,
    shares: (busiest ?? []).map(({ use, ...share }) => ({
      ...share,
      limitedBy: limitedBy(use, now)?.code ?? null,
    })),
  };
}

// Only so many jobs that wait for intake are looked at: a flood must not make this slow.
const lanes = statement<LaneStatus>(`
  with clock as materialized (select evenkeel.now_ms() as now),
  -- A tenant in its tier's line is parked, but it would start if a worker came while the tier has room.
  able as (
    select tenant, queue, size, ready from evenkeel.shares where runnable
    union all
    select s.tenant, s.queue, s.size, s.ready from evenkeel.capped_tiers() total
    cross join lateral (
      select id from evenkeel.tenants where waits_for_seat and tier = total.name and not paused order by tier_tag limit 1000
    ) waiting
    join evenkeel.shares s on s.tenant = waiting.id
    where total.running < total.cap and s.ready > 0
  ),
  by_tier as (
    select s.queue, s.size, t.tier, sum(greatest(0, least(
      s.ready,
      coalesce(t.cap, tier.cap) - t.running,
      case when coalesce(t.rate_limit, tier.rate_limit) is not null then coalesce(t.rate_limit, tier.rate_limit) - (
        select coalesce(sum((start ->> 1)::bigint), 0) from json_array_elements(t.starts) as start
        where (start ->> 0)::float8 + coalesce(t.rate_per_ms, tier.rate_per_ms) > (select now from clock)
      )::bigint end
    ))) as runnable
    from able s join evenkeel.tenants t on t.id = s.tenant join evenkeel.tiers tier on tier.name = t.tier
    group by s.queue, s.size, t.tier
  ),
  startable as (
    select queue, size, greatest(0, least(runnable, total.cap - total.running)) as runnable
    from by_tier left join evenkeel.capped_tiers() total on total.name = by_tier.tier
  ),
  totals as (
    select queue, size, sum(scheduled)::bigint as scheduled, sum(ready)::bigint as ready,
      sum(blocked)::bigint as blocked, sum(running)::bigint as running, sum(runnable)::bigint as runnable
    from (
      select queue, size, scheduled, ready, blocked, running, 0 as runnable from evenkeel.lanes
      union all
      select queue, size, 0, 0, 0, 0, runnable from startable
      union all
      select queue, size, later::integer, (not later)::integer, 0, 0, 0 from (
        select distinct id, queue, size, run_at > (select now from clock) as later
        from (select * from evenkeel.arriving limit 10000) bounded
      ) arriving
    ) parts
    group by queue, size
  )
  select l.queue, l.size, q.name is not null as paused, l.scheduled, l.ready, l.blocked, l.running,
    case when q.name is null then l.runnable else 0 end as runnable, w.workers, w.slots
  from totals l
  left join evenkeel.paused_queues q on q.name = l.queue
  cross join lateral (
    select count(*) as workers, coalesce(sum(p.slots), 0) as slots from evenkeel.processes p
    where p.kind = 'worker' and p.expires_at > (select now from clock) and l.queue = any (p.queues)
      and strpos('sm md lg', p.size) >= strpos('sm md lg', l.size)
  ) w
  order by l.queue, strpos('sm md lg', l.size)`);

interface SharesRow extends Omit<LaneShares, "at" | "shares"> {
  now: number;
  busiest: (Omit<ShareStatus, "limitedBy"> & { use: TenantUse })[] | null;
}

// No index ranks shares by their running jobs, as every round would pay for it. So the candidates are the tenants
// that run anything, those next in turn, and some of those that a pause, a rate or a full tier has parked.
const shares = statement<SharesRow>(`
  with lane as materialized (select * from evenkeel.lanes where queue = $1::text and size = $2::text),
  candidates as (
    select tenant from evenkeel.job_states where worker_id is not null
    union
    (select tenant from evenkeel.shares
     where runnable and lane_id = (select id from lane) and tag >= (select lowest_tag from lane)
     order by tag, -tier_weight, head_seq limit $3::integer)
    union
    (select id from evenkeel.tenants where waits_for_seat order by tier, tier_tag limit 1000)
    union
    (select id from evenkeel.tenants where paused order by id limit 1000)
    union
    (select id from evenkeel.tenants where wake_at is not null order by wake_at limit 1000)
  ),
  busiest as (
    select s.*, row_number() over (order by s.running desc, s.runnable desc, s.tag, -s.tier_weight, s.head_seq) as place
    from candidates c, lateral (
      select * from evenkeel.shares where tenant = c.tenant and queue = $1::text and size = $2::text limit 1
    ) s
    where s.running > 0 or s.ready > 0
    order by place limit $3::integer
  )
  select evenkeel.now_ms() as now, coalesce(lane.served_ms, 0) as "servedMs",
    coalesce(lane.total_weight, 0) as "totalWeight", coalesce(lane.active_shares, 0) as "activeTenants", (
      select json_agg(json_build_object(
        'tenant', s.tenant, 'tier', t.tier, 'weight', s.weight, 'servedMs', s.served_ms, 'ready', s.ready,
        'running', s.running, 'backlog', s.backlog, 'waitMs', s.average_wait_ms,
        'use', json_build_object(
          'paused', t.paused, 'running', t.running, 'starts', t.starts, 'cap', coalesce(t.cap, tier.cap),
          'rateLimit', coalesce(t.rate_limit, tier.rate_limit), 'ratePerMs', coalesce(t.rate_per_ms, tier.rate_per_ms),
          'isTierFull', ${tierIsFull}
        )
      ) order by s.place)
      from busiest s
      cross join lateral (select * from evenkeel.tenants where id = s.tenant limit 1) t
      join evenkeel.tiers tier on tier.name = t.tier
    ) as busiest
  from (select) as one left join lane on true`);
