import { dayMs, hourMs, quarterMs } from "@evenkeel/core/internal";
import { statement } from "../database/database.js";
import { isKept } from "./activity.js";
import { patienceMs } from "./mark.js";

// The statements that add to the usage ledger, and the parts that they share with those that read it.

export const amounts = ["attempts", "succeeded", "failed", "slot_us", "cpu_us", "cost_us"];
export const usageColumns = `at, tenant, name, queue, size, ${amounts}`;

export const each = <Item>(items: readonly Item[], sql: (item: Item, index: number) => string) =>
  items.map(sql).join(", ");
export const floorTo = (ms: string, unitMs: number | string) => `floor(${ms} / ${unitMs}) * ${unitMs}`;

const sums = each(amounts, (amount) => `sum(${amount}) as ${amount}`);
const added = each(amounts, (amount) => `${amount} = u.${amount} + excluded.${amount}`);
export const quarterAmounts = [1, 2, 3].flatMap((quarter) => amounts.map((amount) => ({ quarter, amount })));
export const rolledThrough = "(select rolled_through from evenkeel.usage_mark where id = 1)";

const addToDays = (hours: string) => `
  insert into evenkeel.usage_days as u (${usageColumns})
  select ${floorTo("at", dayMs)}, tenant, name, queue, size, ${sums} from ${hours} group by 1, 2, 3, 4, 5
  on conflict (tenant, at, name, queue, size) do update set ${added}`;

/** Common table expressions that add `charges`, which has `usageColumns`, to the ledger. */
export const addToLedger = (charges: string) => `
  by_hour as materialized (
    select hour as at, coalesce(tenant, '') as tenant, name, queue, size, ${sums}, array[${each(
      quarterAmounts,
      ({ quarter, amount }) =>
        `coalesce(sum(${amount}) filter (where at < hour + ${quarter * quarterMs}), 0)`,
    )}] as quarters
    from (select *, ${floorTo("at", hourMs)} as hour from ${charges} offset 0) charges
    group by hour, name, queue, size, rollup (tenant)
  ),
  hours as (
    insert into evenkeel.usage_hours as u (${usageColumns}, quarters) select * from by_hour
    on conflict (tenant, at, name, queue, size) do update set ${added},
      quarters = array[${each(quarterAmounts, (_, n) => `u.quarters[${n + 1}] + excluded.quarters[${n + 1}]`)}]
  ),
  late_days as (${addToDays(`by_hour where at < ${rolledThrough}`)})`;

/** Adds the oldest hour that has ended to its day, so that a busy tenant's day is written once an hour and no more. */
export const rollHour = statement<{ rolled: boolean }>(
  `with next as materialized (
    select min(at) as hour from evenkeel.usage_hours where size <> '' and at >= ${rolledThrough} and at <= $1::float8 - ${hourMs}
  ),
  days as (${addToDays("evenkeel.usage_hours where size <> '' and at = (select hour from next)")})
  update evenkeel.usage_mark set rolled_through = hour + ${hourMs} from next where hour is not null returning true as rolled`,
  patienceMs,
);

const stateColumns =
  "id, started_at, finished_at, cost_ms, cpu_ms, attempt, failures, tenant, state, size, cause";
const mark = (column: string) => `(select ${column} from evenkeel.usage_mark where id = 1)`;

/**
 * The jobs from before the ledger that it does not have yet, up to the id `through`, as they were then. In any one
 * snapshot a job either is unchanged or has its copy, so this needs no lock. Only a job's totals are known: they count
 * at its last attempt, and its slot time is taken to be its cost.
 */
export function earlierUsage(through = mark("earlier_last")): string {
  const isUncounted = `id > ${mark("counted_through")} and id <= ${through} and attempt > 0`;
  return `(
    select coalesce(finished_at, started_at) as at, tenant, name, queue, size collate "C",
      (attempt - (state = 'running')::integer)::float8 as attempts, (state = 'succeeded')::integer::float8 as succeeded,
      (failures + (state = 'failed' and strpos(coalesce(cause, ''), '"code":"discarded"') > 0 and attempt > failures)::integer)::float8 as failed,
      round(cost_ms * 1000) as slot_us, round(cpu_ms * 1000) as cpu_us, round(cost_ms * 1000) as cost_us
    from (
      select ${stateColumns} from evenkeel.earlier_states where ${isUncounted}
      union all
      select ${stateColumns} from evenkeel.job_states s
      where ${isUncounted} and intake_seq <= ${mark("earlier_seq")}
        and (select true from evenkeel.earlier_states where id = s.id) is null
    ) s
    cross join lateral (
      select name, queue from evenkeel.jobs where id = s.id
      union all
      select name, queue from evenkeel.earlier_names where id = s.id limit 1
    ) names
    where ${mark("counted_through < earlier_last")} and ${isKept("s.tenant", "0")}
  )`;
}

const earlierPerBatch = 5_000;
const batchEnd = "(select id from batch_end)";
const nthIdIn = (table: string) =>
  `(select id from evenkeel.${table} where id > ${mark("counted_through")} order by id offset ${earlierPerBatch} limit 1)`;

export const countEarlier = statement<{ more: boolean }>(
  `with batch_end as materialized (
    select least(${nthIdIn("job_states")}, ${nthIdIn("earlier_states")}, ${mark("earlier_last")}) as id
  ),
  ${addToLedger(`${earlierUsage(batchEnd)} earlier`)},
  states as (delete from evenkeel.earlier_states where id <= ${batchEnd}),
  names as (delete from evenkeel.earlier_names where id <= ${batchEnd})
  update evenkeel.usage_mark set counted_through = ${batchEnd} returning counted_through < earlier_last as more`,
  patienceMs,
);

export const endEarlier = statement("select evenkeel.end_earlier()");
