import type { Lane, LaneStanding, ShareStanding } from "@evenkeel/core/internal";
import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { planAfresh, read } from "../database/indexed.js";
import { limitedBy, type TenantUse, tierIsFull } from "../tenants/limited-by.js";
import { oldestReady } from "./oldest-ready.js";

export async function laneStanding(
  database: Database,
  { queue, size }: Lane,
  limit: number,
  including: readonly string[],
): Promise<LaneStanding> {
  const [[totals], rows] = await Promise.all([
    read(database, laneTotals, [queue, size]),
    read(database, ofLane, [queue, size, limit, listOf(including)], planAfresh),
  ]);
  return { totalWeight: 0, activeTenants: 0, ...totals, shares: rows.map(standingOf) };
}

/** A tenant's shares that have jobs. */
export async function tenantShares(database: Database, tenant: string): Promise<ShareStanding[]> {
  return (await read(database, ofTenant, [tenant])).map(standingOf);
}

type Row = Omit<ShareStanding, "limitedBy" | "cap" | "hasRate"> & { now: number; use: TenantUse };

function standingOf({ now, use, ...share }: Row): ShareStanding {
  return {
    ...share,
    cap: use.cap,
    hasRate: use.rateLimit !== null,
    limitedBy: limitedBy(use, now)?.code ?? null,
  };
}

const laneTotals = statement<Omit<LaneStanding, "shares">>(`
  select total_weight as "totalWeight", active_shares as "activeTenants"
  from evenkeel.lanes where queue = $1::text and size = $2::text`);

const describing = (shares: string) =>
  statement<Row>(`
    with clock as materialized (select evenkeel.now_ms() as now)
    select s.tenant, s.queue, s.size, t.tier, s.weight, s.ready, s.running, s.backlog, now,
      t.tier = any (array(select name from evenkeel.capped_tiers())) as "hasTotalCap",
      case when job.id is not null then greatest(0, now - job.due_at) end as "oldestWaitMs",
      json_build_object(
        'paused', t.paused, 'running', t.running, 'starts', t.starts, 'cap', coalesce(t.cap, tier.cap),
        'rateLimit', coalesce(t.rate_limit, tier.rate_limit), 'ratePerMs', coalesce(t.rate_per_ms, tier.rate_per_ms),
        'isTierFull', ${tierIsFull}
      ) as use
    from clock cross join (${shares}) s
    cross join lateral (select * from evenkeel.tenants where id = s.tenant limit 1) t
    join evenkeel.tiers tier on tier.name = t.tier
    left join lateral ${oldestReady} job on true
    order by s.backlog + s.running desc, s.tenant, s.queue, s.size`);

// No index ranks shares by their backlog, since every round would pay for it. So this reads all of them, once.
// A tenant with one job that has waited longest matters as much as a flood, so the oldest heads come too.
const ofLane = describing(`
  with busy as materialized (
    select tenant, backlog + running as jobs, ready, running, head_seq from evenkeel.shares
    where queue = $1::text and size = $2::text and (backlog > 0 or running > 0)
  )
  select found.* from (
    (select tenant from busy order by jobs desc, tenant limit $3::integer)
    union
    (select tenant from busy where ready > 0 order by head_seq limit 5)
    union
    (select tenant from busy where running > 0 order by running desc, jobs desc, tenant limit 5)
    union
    select unnest($4::text::text[]) collate "C"
  ) wanted, lateral (
    select * from evenkeel.shares where tenant = wanted.tenant and queue = $1::text and size = $2::text limit 1
  ) found`);

const ofTenant = describing(`
  select * from evenkeel.shares where tenant = $1::text and (backlog > 0 or running > 0)
  order by backlog + running desc limit 100`);
