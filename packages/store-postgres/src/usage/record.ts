import { floorTo, minuteMs } from "@evenkeel/core/internal";
import { type Database, type OpenTransaction, statement } from "../database/database.js";
import { only } from "../database/indexed.js";
import { chargesIn } from "./activity.js";
import {
  addToHistory,
  cellColumns,
  cellOf,
  chargedCell,
  laneKey,
  merged,
  peaks,
  summed,
  tenantKey,
  topOf,
  totals,
} from "./cells.js";
import { addToLedger, countEarlier, endEarlier, rollHour } from "./ledger.js";
import { inBulk, lockMark, type Mark, patienceMs, readMark } from "./mark.js";

const rowsPerBatch = 20_000;
const leastRestMs = 2_000;
/** About a hundred times what a cell takes to write, so that passes come further apart as they grow. */
const restPerCellMs = 3;

/** Folds the rounds' activity into the ledger and the history, and notes what waits now and why. */
export async function record(database: Database): Promise<{ nextDueMs: number }> {
  const seen = only(await database.query(readMark));
  if (dueInMs(seen) > 0 && !seen.hasEarlier) return { nextDueMs: dueInMs(seen) };
  return database.transaction(async (tx) => {
    tx.send(inBulk);
    const [mark] = await tx.query(lockMark);
    if (!mark) return { nextDueMs: leastRestMs };
    const nextDueMs = dueInMs(mark) || (await foldAndSample(tx, mark));
    if (!mark.hasEarlier) return { nextDueMs };
    if (only(await tx.query(countEarlier)).more) return { nextDueMs: 0 };
    tx.send(endEarlier);
    return { nextDueMs };
  });
}

/** A time that is over a minute away means that the clock has gone back. */
function dueInMs({ nowMs, dueAtMs }: Mark): number {
  return dueAtMs > nowMs + minuteMs ? 0 : Math.max(0, dueAtMs - nowMs);
}

async function foldAndSample(tx: OpenTransaction, { nowMs, sampledThroughMs }: Mark): Promise<number> {
  // A pass stays within one minute, so that a tenant has one cell to write. What it sees stands for the time since the
  // pass before, unless no replica has run for a long time.
  const minuteStartMs = floorTo(nowMs, minuteMs);
  const hasLapsed = sampledThroughMs < minuteStartMs - 2 * minuteMs || sampledThroughMs > nowMs;
  const untilMs = sampledThroughMs < minuteStartMs && !hasLapsed ? minuteStartMs : nowMs;
  const sampledMinuteMs = floorTo(untilMs - 1, minuteMs);
  const sampledMs = untilMs - Math.max(sampledMinuteMs, hasLapsed ? untilMs - leastRestMs : sampledThroughMs);
  const { isActive } = only(await tx.query(findActivity));
  const [{ rows, work } = { rows: 0, work: 0 }] = isActive
    ? await tx.query(fold, [untilMs, sampledMinuteMs, sampledMs, nowMs])
    : [];
  const rolled = await tx.query(rollHour, [untilMs]);
  const hasMore = rows === rowsPerBatch || rolled.length > 0;
  const restMs = Math.max(leastRestMs, work * restPerCellMs);
  const nextDueMs = hasMore ? 0 : Math.min(restMs, minuteStartMs + minuteMs - nowMs);
  tx.send(moveMark, [untilMs, nowMs + nextDueMs]);
  return nextDueMs;
}

const findActivity = statement<{ isActive: boolean }>(`
  select (select min(at) from evenkeel.activity) is not null
    or exists (select from evenkeel.lanes where ready + blocked + running > 0) as "isActive"`);

const moveMark = statement(
  "update evenkeel.usage_mark set sampled_through = $1::float8, due_at = $2::float8",
);

const forSample = (isHeld: string) => `case when ${isHeld} then $3::float8 else 0 end`;

// Every share with a job that is due or runs, and what holds its ready jobs, in the order of a status's `reason`. A
// job that waits for its own steps is not due and is in no line, so blocked jobs are found through the lines, which pass
// over any number of those. They are joined to their shares by grouping, which no stale statistics make slow.
const sample = `
  served as (
    select distinct unnest(queues) as queue, sizes.size collate "C" from evenkeel.processes p, unnest('{sm,md,lg}'::text[]) sizes (size)
    where kind = 'worker' and expires_at > $4::float8 and strpos('sm md lg', p.size) >= strpos('sm md lg', sizes.size)
  ),
  busy as (
    select max(tenant) as tenant, max(queue) as queue, max(size collate "C") as size, sum(ready)::float8 as ready,
      sum(running)::float8 as running, bool_or(runnable) as runnable, max(weight) as weight, max(cost_ms) as cost_ms,
      sum(at_key)::float8 as at_key, sum(at_pause)::float8 as at_pause
    from (
      select id, tenant, queue, size, ready::float8, running, runnable, weight, average_cost_ms as cost_ms, 0 as at_key, 0 as at_pause
      from evenkeel.shares where backlog > 0 or running > 0
      union all
      select share_id, null, null, null, 0, 0, false, 0, null, (wait_key not like 'type:%')::integer, (wait_key like 'type:%')::integer
      from evenkeel.waiters w cross join lateral (
        select share_id, state, wait_key from evenkeel.job_states where id = w.job_id limit 1
      ) job
      where state = 'blocked' and wait_key = w.key
    ) parts group by id
  ),
  sampled as materialized (
    select *, case
        when ready = 0 then 'nothing'
        when queue in (select name from evenkeel.paused_queues) or tenant in (select id from evenkeel.tenants where paused) then 'pause'
        when not runnable then 'cap'
        when (queue, size) in (select * from served) then 'turn'
        else 'no worker'
      end as hold
    from busy
    where $3::float8 > 0 and ready + running + at_key + at_pause > 0 and tenant is not null
      and tenant not in (select id from evenkeel.tenants where purge_through is not null and deleted)
  )`;

const sampledCell = cellOf({
  backlog: "ready + at_key + at_pause",
  running: "running",
  turn_ms: forSample("hold = 'turn'"),
  cap_ms: forSample("hold = 'cap'"),
  key_ms: forSample("at_key > 0"),
  pause_ms: forSample("hold = 'pause' or at_pause > 0"),
  no_worker_ms: forSample("hold = 'no worker'"),
});

// The tenants that wait for their turn share what they were served together, by weight, but none is entitled to more
// than it could have used. In the order of that demand for each unit of weight, the highest level that any place gives,
// with those before it sated, is the level of max-min fairness.
const entitlements = `
  cells as materialized (
    select at, tenant, queue, size, ${merged}, max(weight) as weight, sum(slot_us) + max(waiting_us) as demand_us from (
      select at, ${chargedCell}, null::float8 as weight, null::float8 as waiting_us from charges
      union all
      select $2::float8, ${sampledCell}, case when hold = 'turn' and weight > 0 then weight end, ready * coalesce(cost_ms, 1000) * 1000
      from sampled
    ) parts group by at, tenant, queue, size
  ),
  levels as materialized (
    select size || queue as lane, max(level_us) as level_us from (
      select queue, size, (sum(slot_us) over lane - sum(demand_us) over sated + demand_us)
        / (sum(weight) over lane - sum(weight) over sated + weight) as level_us
      from cells where weight is not null
      window lane as (partition by queue, size), sated as (lane order by demand_us / weight rows unbounded preceding)
    ) places group by 1
  ),
  entitled as materialized (
    select at, ${cellColumns.replace(
      "entitled_us",
      `case when weight is null then slot_us
        else least(demand_us, weight * ((select jsonb_object_agg(lane, level_us) from levels) -> (size || queue))::float8) end as entitled_us`,
    )}
    from cells
  )`;

const shelved = `(
  select 'tenant' as kind, ${tenantKey("tenant")} collate "C" as key, * from entitled
  union all
  select 'lane', ${laneKey}, at, '', queue, size, ${summed([...peaks, ...totals])} from entitled group by at, queue, size
  union all
  select 'top', ${laneKey}, at, ${cellColumns} from ${topOf("entitled")} top
) cells`;

// One statement, so that a reader finds each charge either in the activity or in the ledger.
const fold = statement<{ rows: number; work: number }>(
  `with taken as (
    delete from evenkeel.activity where ctid = any (array(
      select ctid from evenkeel.activity where at <= $1::float8 order by at limit ${rowsPerBatch}
    )) returning *
  ),
  charges as materialized ${chargesIn("taken")},
  ${addToLedger("charges")},
  ${sample},
  ${entitlements},
  history as (${addToHistory(shelved, minuteMs)})
  select (select count(*) from taken) as rows,
    (select count(*) from cells) + (select (count(*) + coalesce(sum(at_key + at_pause), 0)) / 20 from busy) as work`,
  patienceMs,
);
