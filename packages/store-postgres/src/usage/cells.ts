import { limits } from "@evenkeel/core";
import { dayMs, hourMs, minuteMs } from "@evenkeel/core/internal";
import { each } from "./ledger.js";

// The history's rows, and the parts of SQL that its statements share. Each cell is in one row, at one of these spans.

export const spans = [
  { spanMs: minuteMs, keepMs: 2 * dayMs },
  { spanMs: 10 * minuteMs, keepMs: 14 * dayMs },
  { spanMs: hourMs, keepMs: 90 * dayMs },
  { spanMs: dayMs, keepMs: Infinity },
];

export const heldColumns = ["turn_ms", "cap_ms", "key_ms", "pause_ms", "no_worker_ms"];
export const peaks = ["backlog", "running"];
export const totals = ["started", "finished", "failed", "slot_us", "entitled_us", ...heldColumns, "waits"];
export const cellColumns = `tenant, queue, size, ${peaks}, ${totals}`;

export const summed = (columns: readonly string[]) =>
  each(columns, (column) => `sum(${column}) as ${column}`);
/** One cell's values over a longer time. */
export const merged = `${each(peaks, (peak) => `max(${peak}) as ${peak}`)}, ${summed(totals)}`;
export const busiestFirst = "slot_us desc, backlog desc, tenant";

/** This is a stored format. The hash is the one that PostgreSQL keeps stable for its partitions. */
export const tenantKey = (tenant: string) => `(hashtextextended(${tenant}, 0) & 1023)::text`;
export const laneKey = "size || queue";

/** `cellColumns`, of which those that are not `given` are zero. */
export const cellOf = (given: Record<string, string>) =>
  `tenant, queue, size, ${each([...peaks, ...totals], (column) => `${given[column] ?? 0} as ${column}`)}`;

/** `cellColumns`, from a row of `chargesIn`. */
export const chargedCell = cellOf({
  started: "started",
  finished: "succeeded + failed",
  failed: "failed",
  slot_us: "slot_us",
  entitled_us: "slot_us",
  waits: "waits",
});

const cell = `row(${cellColumns})::evenkeel.history_cell`;

/** Adds `cells`, which has `kind`, `key`, `at` and `cellColumns`, to the history's rows of one span. */
export const addToHistory = (cells: string, spanMs: number | string) => `
  insert into evenkeel.history as h (kind, key, at, span_ms, cell_count, cells)
  select kind, key, at, ${spanMs}, count(*), array_agg(${cell}) from ${cells} group by kind, key, at
  on conflict (key, span_ms, at, kind) do update set (cell_count, cells) = (
    select count(*), array_agg(${cell}) from (
      select tenant, queue, size, ${merged} from unnest(h.cells || excluded.cells) group by tenant, queue, size
      order by ${busiestFirst} limit case when h.kind = 'top' then ${limits.historySeries} end
    ) cells
  )`;

/** Those of `cells` that lead their lane at their time. A number sorts several times as fast as the lane's names. */
export const topOf = (cells: string) => `(
  select * from (
    select *, row_number() over (partition by hashtextextended(size || queue, at::bigint) order by slot_us desc, backlog desc) as place from ${cells}
  ) ranked where place <= ${limits.historySeries}
)`;
