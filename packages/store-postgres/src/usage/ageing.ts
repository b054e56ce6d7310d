import { limits } from "@evenkeel/core";
import { ceilTo, dayMs, floorTo, minuteMs } from "@evenkeel/core/internal";
import { type Database, type OpenTransaction, statement } from "../database/database.js";
import { only, read } from "../database/indexed.js";
import { addToHistory, cellColumns, merged, spans, topOf } from "./cells.js";
import { floorTo as floorInSql } from "./ledger.js";
import { inBulk, lockMark, patienceMs, readMark } from "./mark.js";

const everyMs = 10 * minuteMs;
const rowsPerBatch = 5_000;
const cellsPerBatch = 100_000;

/** One batch of some work under the mark's lock. True when more is left. */
type Task = (tx: OpenTransaction) => Promise<boolean>;

/**
 * Removes usage that is older than `keepMs`, by whole UTC days, and makes the history coarser as it grows old or
 * large. Each call does one batch, and says whether more is left.
 */
export function createAgeing(
  database: Database,
  maxCells: number = limits.historyCells,
): (keepMs: number) => Promise<boolean> {
  const tasks: Task[] = [];
  return async (keepMs) => {
    if (tasks.length === 0) {
      const { nowMs, agedAtMs } = only(await read(database, readMark));
      if (Math.abs(nowMs - agedAtMs) < everyMs) return false;
      if ((await database.query(claim, [agedAtMs, nowMs])).length === 0) return false;
      tasks.push(...tasksAt(nowMs, floorTo(nowMs - keepMs, dayMs), maxCells));
    }
    return database.transaction(async (tx) => {
      tx.send(inBulk);
      if ((await tx.query(lockMark)).length === 0) return false;
      // Most tasks find nothing to do, so they share a transaction until one has.
      while (tasks[0] && !(await tasks[0](tx))) tasks.shift();
      return tasks.length > 0;
    });
  };
}

function tasksAt(nowMs: number, expiredMs: number, maxCells: number): Task[] {
  const tasks = removeUsage.map(
    (remove): Task =>
      async (tx) =>
        only(await tx.query(remove, [expiredMs])).count > 0,
  );
  for (const [index, { spanMs, keepMs }] of spans.entries()) {
    const coarserMs = spans[index + 1]?.spanMs;
    for (const kind of ["tenant", "lane", "top"]) {
      let beforeMs: number | undefined;
      tasks.push(async (tx) => {
        // Every read of the whole system walks the other two kinds, so they are kept smaller.
        beforeMs ??= cutOff(
          await tx.query(countCells, [kind, spanMs]),
          kind === "tenant" ? maxCells : maxCells / 10,
          { oldMs: Math.max(expiredMs, nowMs - keepMs), nowMs, unitMs: coarserMs ?? spanMs },
        );
        const values = [kind, spanMs, beforeMs];
        const batch = coarserMs ? tx.query(coarsen, [...values, coarserMs]) : tx.query(removeHistory, values);
        return only(await batch).count > 0;
      });
    }
  }
  return tasks;
}

/** Before when a span's rows must go. It is a whole `unitMs`, so that no time is left in two spans at once. */
function cutOff(
  newestFirst: readonly { at: number; cells: number }[],
  maxCells: number,
  { oldMs, nowMs, unitMs }: { oldMs: number; nowMs: number; unitMs: number },
): number {
  let room = maxCells;
  const excess = newestFirst.find(({ cells }) => {
    room -= cells;
    return room < 0;
  });
  const tooManyMs = excess ? Math.min(ceilTo(excess.at + 1, unitMs), floorTo(nowMs, unitMs)) : -Infinity;
  return Math.max(floorTo(oldMs, unitMs), tooManyMs);
}

const claim = statement<{ id: number }>(
  "update evenkeel.usage_mark set aged_at = $2::float8 where ctid = (select ctid from evenkeel.usage_mark where abs(aged_at - $1::float8) < 1 for update skip locked) returning id",
);

const removeUsage = ["usage_days", "usage_hours"].map((table) =>
  statement<{ count: number }>(
    `with removed as (
      delete from evenkeel.${table} where ctid = any (array(
        select ctid from evenkeel.${table} where size <> '' and at < $1::float8 order by at limit ${rowsPerBatch}
      )) returning 1
    ) select count(*) from removed`,
    patienceMs,
  ),
);

const ofSpan = "evenkeel.history where key <> '' and kind = $1::text and span_ms = $2::float8";

const countCells = statement<{ at: number; cells: number }>(
  `select at, sum(cell_count) as cells from ${ofSpan} group by at order by at desc`,
  patienceMs,
);

// A batch has all the old rows of each of its keys within one coarser step, so that the coarser row is written once.
const takeOld = (stepMs: string) => `taken as (
  delete from evenkeel.history where ctid = any (array(
    select ctid from (
      select ctid, sum(cell_count) over (order by key, at) - cell_count as cells_before from ${ofSpan}
        and at < least($3::float8, (select ${floorInSql("min(at)", stepMs)} + ${stepMs} from ${ofSpan}))
    ) old where cells_before < ${cellsPerBatch}
  )) returning *
)`;

const removeHistory = statement<{ count: number }>(
  `with ${takeOld("$2::float8")} select count(*) from taken`,
  patienceMs,
);

const coarsen = statement<{ count: number }>(
  `with ${takeOld("$4::float8")},
  cells as (
    select kind, key, ${floorInSql("at", "$4::float8")} as at, tenant, queue, size, ${merged}
    from (select kind, key, at, (cell).* from (select kind, key, at, unnest(cells) as cell from taken offset 0) rows) cells
    group by 1, 2, 3, 4, 5, 6
  ),
  moved as (${addToHistory(
    `(
      select * from cells where kind <> 'top'
      union all
      select kind, key, at, ${cellColumns} from ${topOf("cells where kind = 'top'")} top
    ) kept`,
    "$4::float8",
  )})
  select count(*) from taken`,
  patienceMs,
);
