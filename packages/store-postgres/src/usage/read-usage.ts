import type { StoreUsageQuery, StoreUsageRow, UsageField } from "@evenkeel/core";
import { ceilTo, dayMs, floorTo, hourMs, quarterMs, usageFields } from "@evenkeel/core/internal";
import { arrayOf, listOf } from "../database/arrays.js";
import { type Database, type Statement, statement } from "../database/database.js";
import { read } from "../database/indexed.js";
import { chargesIn, field } from "./activity.js";
import { amounts, each, earlierUsage, rolledThrough, usageColumns } from "./ledger.js";
import { inBulk } from "./mark.js";

/** A part of a period: whole UTC days, or the same quarters of each of some hours. */
interface Part {
  period: number;
  fromMs: number;
  toMs: number;
  isDays?: boolean;
  quarters?: [from: number, to: number];
}

export function readUsage(database: Database, query: StoreUsageQuery): Promise<StoreUsageRow[]> {
  const { boundsMs, by, tenants, name = null, queue = null, after, limit } = query;
  const parts = boundsMs
    .slice(1)
    .flatMap((toMs, period) => partsOf(period, boundsMs[period] as number, toMs));
  const values = [
    listOf(boundsMs),
    arrayOf(parts, (part) => part.period),
    arrayOf(parts, (part) => part.fromMs),
    arrayOf(parts, (part) => part.toMs),
    arrayOf(parts, (part) => part.isDays ?? false),
    arrayOf(parts, (part) => part.quarters?.[0] ?? 0),
    arrayOf(parts, (part) => part.quarters?.[1] ?? 4),
    tenants ? listOf(tenants) : null,
    tenants?.length === 1 ? field(tenants[0] as string) : "",
    name,
    queue,
    after ? arrayOf(usageFields, (each) => after[each]) : null,
    limit,
  ];
  return read(database, statementFor(by, tenants !== undefined), values, inBulk);
}

function partsOf(period: number, fromMs: number, toMs: number): Part[] {
  const parts: Part[] = [];
  for (let atMs = fromMs; atMs < toMs; ) {
    const hourStartMs = floorTo(atMs, hourMs);
    if (hourStartMs < atMs || toMs < atMs + hourMs) {
      const endMs = Math.min(toMs, hourStartMs + hourMs);
      const quarters: Part["quarters"] = [
        (atMs - hourStartMs) / quarterMs,
        (endMs - hourStartMs) / quarterMs,
      ];
      parts.push({ period, fromMs: hourStartMs, toMs: hourStartMs + hourMs, quarters });
      atMs = endMs;
    } else {
      const isDays = atMs % dayMs === 0 && atMs + dayMs <= toMs;
      const endMs = isDays ? floorTo(toMs, dayMs) : Math.min(floorTo(toMs, hourMs), ceilTo(atMs + 1, dayMs));
      parts.push({ period, fromMs: atMs, toMs: endMs, isDays });
      atMs = endMs;
    }
  }
  return parts;
}

const asOf = (quarter: string, n: number) => `quarters[(${quarter} - 1) * ${amounts.length} + ${n + 1}]`;
const inQuarters = (amount: string, n: number) => `
  case when p.last = 4 then ${amount} else ${asOf("p.last", n)} end - case when p.first = 0 then 0 else ${asOf("p.first", n)} end`;

const isInRange =
  "at >= ($1::text::float8[])[1] and at < (select max(bound) from unnest($1::text::float8[]) bound)";

const statements = new Map<string, Statement<StoreUsageRow>>();

/** Each grouping has a statement of its own, since hashing a field that is not wanted slows a large read. */
function statementFor(by: readonly UsageField[], hasTenants: boolean): Statement<StoreUsageRow> {
  const key = `${by} ${hasTenants}`;
  const made = statements.get(key) ?? reading(by, by.includes("tenant") && !hasTenants);
  statements.set(key, made);
  return made;
}

// A period's usage is in the days that are rolled up, in its other hours, in the activity that is not folded yet, and in
// earlier jobs that are not counted yet. One statement sees each charge in just one of those.
function reading(by: readonly UsageField[], isOfEveryTenant: boolean): Statement<StoreUsageRow> {
  // With no tenant named and none wanted, it reads the sums of them all.
  const owners = isOfEveryTenant ? "" : `cross join unnest(coalesce($8::text::text[], '{""}')) as owner (id)`;
  const isOwn = isOfEveryTenant ? "size <> '' and tenant <> ''" : "tenant = owner.id";
  const isWanted = "($10::text is null or name = $10::text) and ($11::text is null or queue = $11::text)";
  const fields = by.map((name) => `${name}, `).join("");
  const group = ["period", ...by];
  const cursor = ["0", ...by.map((name) => `(select ($12::text::text[])[${usageFields.indexOf(name) + 1}])`)];
  return statement(
    `with parts as materialized (
      select * from unnest($2::text::integer[], $3::text::float8[], $4::text::float8[], $5::text::boolean[], $6::text::integer[], $7::text::integer[])
        as p (period, from_ms, to_ms, is_days, first, last)
    )
    select period, ${each(usageFields, (name) => (by.includes(name) ? name : `'' as ${name}`))},
      sum(attempts) as attempts, sum(succeeded) as succeeded, sum(failed) as failed,
      sum(slot_us) / 1000 as "slotMs", sum(cpu_us) / 1000 as "cpuMs", sum(cost_us) / 1000 as "costMs"
    from (
      select p.period, u.* from parts p ${owners} cross join lateral (
        select ${fields}${amounts} from evenkeel.usage_days
        where p.is_days and ${isOwn} and ${isWanted} and at >= p.from_ms and at < p.to_ms
        union all
        select ${fields}${each(amounts, inQuarters)} from evenkeel.usage_hours
        where ${isOwn} and ${isWanted} and at >= greatest(p.from_ms, case when p.is_days then ${rolledThrough} end) and at < p.to_ms
        offset 0
      ) u
      union all
      select width_bucket(at, (select $1::text::float8[])) - 1, ${fields}${amounts} from (
        select ${usageColumns}
        from ${chargesIn(`evenkeel.activity where ${isInRange} and strpos(charges, $9::text) > 0`)} charges
        union all
        select * from ${earlierUsage()} earlier where ${isInRange}
      ) unfolded
      where ${isWanted} and ($8::text is null or tenant in (select unnest($8::text::text[])))
      offset 0
    ) found
    where $12::text is null or (${group}) > (${cursor})
    group by ${group} having sum(attempts) + sum(slot_us) + sum(cpu_us) + sum(cost_us) > 0
    order by ${group} limit $13::integer`,
    60_000,
  );
}
