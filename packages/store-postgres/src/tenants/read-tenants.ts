import type { Tenant, TenantLimits, TenantStore, Tier } from "@evenkeel/core";
import { effectiveLimits, tenantLimitTable } from "@evenkeel/core/internal";
import { decayedUsageMs, weightOf } from "@evenkeel/core/scheduling";
import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { read } from "../database/indexed.js";
import { limitColumns, limitsOf } from "./limit-columns.js";

/** A tenant whose first jobs wait for intake has no row yet, and reads as the free tenant that it will be. */
export async function listTenants(
  database: Database,
  { after = "", limit, prefix = "", ids }: Parameters<TenantStore["list"]>[0],
): ReturnType<TenantStore["list"]> {
  const values = [after, prefix, limit + 1];
  const rows = await (ids ? read(database, byId, [...values, listOf(ids)]) : read(database, inOrder, values));
  const tenants = rows.slice(0, limit).map(tenantOf);
  return { tenants, next: rows.length > limit ? (tenants.at(-1)?.id ?? null) : null };
}

/** Those of these tenants that exist, or that have only a schedule so far. */
export async function knownTenants(database: Database, ids: readonly string[]): Promise<Tenant[]> {
  return (await read(database, known, ["", "", ids.length, listOf(ids)])).map(tenantOf);
}

export async function listTiers(database: Database): Promise<Tier[]> {
  return (await database.query(allTiers)).map((row) => ({
    name: row.name,
    weight: row.weight,
    ...limitsOf<TenantLimits>(tenantLimitTable, row),
    ...(row.total_cap === null ? {} : { totalCap: row.total_cap }),
  }));
}

// Both rows also have the columns of their limits, which `limitsOf` reads.
interface TierRow {
  name: string;
  weight: number;
}

interface TenantRow {
  id: string;
  tier: TierRow;
  multiplier: number;
  paused: boolean;
  running: number;
  backlog: number;
  usage_ms: number;
  usage_updated_at: number;
  now: number;
}

function tenantOf(row: TenantRow): Tenant {
  const { id, tier, multiplier, paused, running, backlog } = row;
  const own = limitsOf(tenantLimitTable, row);
  const effective = effectiveLimits(own, limitsOf(tenantLimitTable, tier));
  const recentUsageMs = decayedUsageMs(row.usage_ms, row.usage_updated_at, row.now);
  const weight = weightOf(tier.weight, multiplier, recentUsageMs, effective.usageAllowance);
  return {
    id,
    tier: tier.name,
    multiplier,
    paused,
    ...own,
    effective,
    weight,
    running,
    backlog,
    recentUsageMs,
  };
}

const describe = (ids: string, orElse = "false") =>
  statement<TenantRow>(`
    select wanted.id, ${limitColumns(tenantLimitTable, "t.").join(", ")},
      (select to_json(tiers.*) from evenkeel.tiers where name = coalesce(t.tier, 'free')) as tier,
      coalesce(t.multiplier, 1) as multiplier, coalesce(t.paused, false) as paused, coalesce(t.running, 0) as running,
      coalesce(t.backlog, 0) + evenkeel.count_arriving(wanted.id, 0, 1000) as backlog,
      coalesce(t.usage_ms, 0) as usage_ms, coalesce(t.usage_updated_at, 0) as usage_updated_at,
      (select evenkeel.now_ms()) as now
    from (${ids}) wanted
    left join lateral (select * from evenkeel.tenants where id = wanted.id limit 1) t on true
    where wanted.id > $1::text and starts_with(wanted.id, $2::text)
      and coalesce(not t.deleted, (select true from evenkeel.arrivals where tenant = wanted.id limit 1), ${orElse})
    order by wanted.id limit $3::integer`);

const named = `select distinct unnest($4::text::text[]) collate "C" as id`;
const byId = describe(named);
const known = describe(
  named,
  "(select true from evenkeel.schedules where tenant = wanted.id and deleted_at is null limit 1)",
);

// Names sort bytewise, so those with a prefix are the first from the prefix on.
const inOrder = describe(`
  (select id from evenkeel.tenants where id > $1::text and id >= $2::text and not deleted order by id limit $3::integer)
  union
  (select tenant from (
     select distinct tenant from evenkeel.arrivals where tenant > $1::text and tenant >= $2::text order by tenant
   ) a
   where (select true from evenkeel.tenants where id = a.tenant) is null limit $3::integer)`);

const allTiers = statement<TierRow & { total_cap: number | null }>(`
  select tiers.*, total.cap as total_cap
  from evenkeel.tiers left join evenkeel.capped_tiers() total using (name) order by weight, name`);
