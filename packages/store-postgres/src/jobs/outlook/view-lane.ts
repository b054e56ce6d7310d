import type { LaneView, ShareView } from "@evenkeel/core/internal";
import { decayedUsageMs, weightOf } from "@evenkeel/core/scheduling";
import { listOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";

const sharesInTurn = 200;
const runningJobs = 1_000;
const endedJobs = 400;
const recentMs = 15 * 60_000;

/** Null when no worker serves the lane. The view has a share for each of `tenants`, though one may have no row yet. */
export async function viewLane(
  tx: Session,
  lane: { queue: string; size: string },
  tenants: Iterable<string>,
): Promise<LaneView | null> {
  const [row] = await tx.query(view, [lane.queue, lane.size, listOf(tenants)]);
  if (!row) return null;
  const shares = row.shares.map(({ tierWeight, multiplier, usageMs, usageAtMs, allowanceMs, ...share }) => ({
    ...share,
    weight: weightOf(tierWeight, multiplier, decayedUsageMs(usageMs, usageAtMs, row.nowMs), allowanceMs),
  }));
  return { ...row, shares };
}

interface Row extends Omit<LaneView, "shares"> {
  shares: (Omit<ShareView, "weight"> &
    Record<"tierWeight" | "multiplier" | "usageMs" | "usageAtMs", number> & { allowanceMs: number | null })[];
}

// No index has a lane's finished jobs, as every round would pay for it. The newest of all lanes are read, and where
// few of those are this lane's, its shares' moving averages and running jobs stand in.
const view = statement<Row>(`
  with clock as materialized (select evenkeel.now_ms() as now),
  lane as materialized (select * from evenkeel.lanes where queue = $1::text and size = $2::text),
  workers as materialized (
    select id, slots, queues, size from evenkeel.processes
    where kind = 'worker' and expires_at > (select now from clock) and $1::text = any (queues)
      and strpos('sm md lg', size) >= strpos('sm md lg', $2::text)
  ),
  ended as materialized (
    -- A prefetched job's started_at may be before it had a slot. Its cost says when it got one, unless that is CPU time.
    select share_id, tenant, greatest(started_at, case when cost_ms > cpu_ms then
      finished_at - cost_ms - coalesce((select average_turnaround_ms from lane), 0)
    end) as started_at, finished_at
    from evenkeel.job_states
    where state = 'succeeded' and finished_at > (select now from clock) - ${recentMs} order by finished_at desc limit ${endedJobs}
  ),
  since as materialized (
    select case when count(*) = ${endedJobs} then min(finished_at) else min(started_at) end as at from ended
  ),
  attempts as materialized (
    select a.*, coalesce(a.share_id = s.id, false) as is_here from (
      select *, false as prefetched from ended
      union all
      (select r.* from workers w, lateral (
        -- A worker reports a prefetched job's start late. Its oldest ones are taken to have just got its free slots.
        select share_id, tenant, case when is_early then (select now from clock) else started_at end, finished_at,
          is_early and row_number() over (order by is_early, started_at) > w.slots
        from (
          select *, coalesce((lease::json ->> 7)::boolean, false) as is_early
          from evenkeel.job_states where worker_id = w.id limit ${runningJobs}
        ) leased
      ) r limit ${runningJobs})
    ) a
    left join lateral (
      select id from evenkeel.shares where tenant = a.tenant and queue = $1::text and size = $2::text limit 1
    ) s on true
  ),
  in_turn as materialized (
    select tenant from evenkeel.shares
    where runnable and lane_id = (select id from lane) and tag >= (select lowest_tag from lane)
    order by tag, -tier_weight, head_seq limit ${sharesInTurn}
  ),
  totals as materialized (select * from evenkeel.capped_tiers()),
  candidates as (
    select unnest($3::text::text[]) collate "C" as tenant
    union select tenant from in_turn
    union select tenant from attempts where is_here
    union select waiting.id from totals, lateral (
      select id from evenkeel.tenants where waits_for_seat and tier = totals.name order by tier_tag limit ${sharesInTurn}
    ) waiting
  )
  select now as "nowMs", coalesce((select at from since), now) as "sinceMs", (select sum(slots) from workers) as slots,
    (select count(*) from attempts where not is_here and finished_at is null and not prefetched) as "slotsElsewhere",
    exists (select from attempts where not is_here)
      and exists (select from workers where cardinality(queues) > 1 or size <> 'sm') as "isShared",
    coalesce(lane.average_turnaround_ms, 0) as "turnaroundMs", coalesce(lane.ready, 0) as ready,
    coalesce(lane.total_weight, 0) as "totalWeight", coalesce(lane.active_shares, 0) as "activeShares",
    (select count(*) from in_turn) < ${sharesInTurn} as "isWhole",
    (select coalesce(json_agg(json_build_object(
      'tenant', tenant, 'startedAtMs', started_at, 'finishedAtMs', finished_at
    )), '[]') from attempts where is_here and not prefetched) as attempts,
    (select count(*) from attempts where is_here and prefetched) as prefetched,
    (select coalesce(json_agg(json_build_object(
      'tenant', c.tenant, 'runnable', coalesce(s.runnable, false), 'countedWeight', coalesce(s.weight, 0),
      -- A share that cannot run now will catch up with the clock when it can.
      'tagMs', coalesce(greatest(s.tag - lane.virtual_now, case when not s.runnable then s.provisional end), 0)::float8 / 1e9,
      'ready', coalesce(s.ready, 0), 'running', coalesce(s.running, 0), 'averageCostMs', s.average_cost_ms,
      'paused', coalesce(t.paused or t.deleted, false), 'cap', coalesce(t.cap, tier.cap),
      'runningElsewhere', coalesce(t.running, 0) - coalesce(s.running, 0), 'starts', coalesce(t.starts, '[]'),
      'rate', case when rate.starts is not null then json_build_object('limit', rate.starts, 'per', rate.per) end,
      'busyLanes', 1 + case when rate.starts is null then 0 else (
        select count(*) from (select ready, id from evenkeel.shares where tenant = c.tenant and (backlog > 0 or running > 0) limit 100) busy
        where ready > 0 and id is distinct from s.id
      ) end,
      'tier', tier.name, 'totalCap', totals.cap, 'tierRunning', coalesce(totals.running, 0), 'tierWeight', tier.weight,
      'multiplier', coalesce(t.multiplier, 1), 'usageMs', coalesce(t.usage_ms, 0), 'usageAtMs', coalesce(t.usage_updated_at, 0),
      'allowanceMs', coalesce(t.usage_allowance_ms, tier.usage_allowance_ms)
    )), '[]')
    from candidates c
    left join lateral (select * from evenkeel.shares where tenant = c.tenant and queue = $1::text and size = $2::text limit 1) s on true
    left join lateral (select * from evenkeel.tenants where id = c.tenant limit 1) t on true
    join evenkeel.tiers tier on tier.name = coalesce(t.tier, 'free')
    left join totals on totals.name = tier.name
    cross join lateral (
      select coalesce(t.rate_limit, tier.rate_limit) as starts, coalesce(t.rate_per_ms, tier.rate_per_ms) as per
    ) rate) as shares
  from clock left join lane on true where exists (select from workers)`);
