import type { Size, StoreHistoryQuery, StorePoint } from "@evenkeel/core";
import { minuteMs } from "@evenkeel/core/internal";
import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { read } from "../database/indexed.js";
import { bucketsOf, chargesIn } from "./activity.js";
import { chargedCell, merged, peaks, spans, summed, tenantKey, totals } from "./cells.js";
import { floorTo } from "./ledger.js";
import { inBulk } from "./mark.js";

/** At full speed this is several seconds' worth. Reading more of the activity would cost more than its news is worth. */
const unfoldedRows = 1_000;

export async function readHistory(database: Database, query: StoreHistoryQuery): Promise<StorePoint[]> {
  const { fromMs, toMs, stepMs, queue = null, size = null, by = null, top } = query;
  const scope = [fromMs, toMs, queue, size];
  let { tenants } = query;
  if (by === "tenant" && !tenants) {
    // The copies say who led at each time. A few more than the top are read in full, and ranked by their true sums.
    tenants = (await read(database, findLeaders, [...scope, top + 10], inBulk)).map((row) => row.tenant);
  }
  const values = [...scope, stepMs, by, top, ...(tenants ? [listOf(tenants)] : [])];
  const rows = await read(database, tenants ? ofTenants : queue === null ? ofLanes : ofQueue, values, inBulk);
  return rows.map((row) => ({
    at: new Date(row.at),
    stepMs: row.step_ms,
    ...(by === "tenant" && { tenant: row.series }),
    ...(by === "lane" && { queue: row.series.slice(2), size: row.series.slice(0, 2) as Size }),
    backlog: row.backlog,
    running: row.running,
    started: row.started,
    finished: row.finished,
    failed: row.failed,
    slotMs: row.slot_us / 1_000,
    entitledMs: row.entitled_us / 1_000,
    heldMs: {
      turn: Math.round(row.turn_ms),
      cap: Math.round(row.cap_ms),
      key: Math.round(row.key_ms),
      pause: Math.round(row.pause_ms),
      noWorker: Math.round(row.no_worker_ms),
    },
    waits: bucketsOf(row.waits),
  }));
}

type Row = { series: string; waits: string } & Record<
  | ("at" | "step_ms" | "backlog" | "running" | "started" | "finished" | "failed" | "slot_us" | "entitled_us")
  | `${"turn" | "cap" | "key" | "pause" | "no_worker"}_ms`,
  number
>;

const unfolded = `(
  select * from evenkeel.activity where at >= $1::float8 and at < $2::float8 order by at limit ${unfoldedRows}
) activity`;

/** The cells in the range, of the rows that `isWanted` picks for each row of `keys`, and of the activity. */
const cellsOf = (keys: string, isWanted: string) => `(
  select * from (
    select at, span_ms, (cell).* from unnest('${listOf(spans.map((span) => span.spanMs))}'::float8[]) spans (ms) ${keys}
    cross join lateral (
      select at, span_ms, unnest(cells) as cell from evenkeel.history
      where ${isWanted} and span_ms = spans.ms and at > $1::float8 - spans.ms and at < $2::float8 offset 0
    ) stored
    union all
    select at, ${minuteMs}, ${chargedCell} from ${chargesIn(unfolded)} unfolded
  ) cells
  where ($3::text is null or queue = $3::text) and ($4::text is null or size = $4::text)
) cells`;

const lanesOfQueue =
  "cross join unnest(array['sm' || $3::text, 'md' || $3::text, 'lg' || $3::text]) wanted (id)";

const findLeaders = statement<{ tenant: string }>(
  `select tenant from ${cellsOf("", "kind = 'top' and key <> '' and ($3::text is null or substr(key, 3) = $3::text)")}
  group by tenant order by sum(slot_us) desc, max(backlog) desc, tenant limit $5::integer`,
  60_000,
);

// Peaks are first taken over time, and then added over tenants or lanes.
const reading = (cells: string) =>
  statement<Row>(
    `with points as materialized (
      select at, step_ms, case $6::text when 'tenant' then tenant when 'lane' then size || queue else '' end as series,
        ${summed([...peaks, ...totals])}
      from (
        select case when span_ms > $5::float8 then at else greatest($1::float8, ${floorTo("at", "$5::float8")}) end as at,
          greatest(span_ms, $5::float8) as step_ms, tenant, queue, size, ${merged}
        from ${cells} group by 1, 2, 3, 4, 5
      ) steps group by 1, 2, 3
    )
    select * from points where series = any (array(
      select series from points group by series order by sum(slot_us) desc, max(backlog) desc, series limit $7::integer
    ))
    order by at, series`,
    60_000,
  );

const ofLanes = reading(cellsOf("", "kind = 'lane' and key <> ''"));
const ofQueue = reading(cellsOf(lanesOfQueue, "kind = 'lane' and key = wanted.id"));
const ofTenants = reading(
  `${cellsOf(
    `cross join (select distinct ${tenantKey("unnest($8::text::text[])")} as id) wanted`,
    "kind = 'tenant' and key = wanted.id",
  )} where tenant = any ((select $8::text::text[])::text[])`,
);
