import { checkRange, type checkUsageQuery, notACursor } from "../checks/usage.js";
import type { StoreUsageRow, UsageGroup, UsageStore } from "../ports/usage.js";
import { ceilTo, floorTo, type Period, quarterMs } from "./time-zone.js";
import { type UsagePage, type UsageRow, usageFields } from "./usage.js";

type Query = ReturnType<typeof checkUsageQuery>;

/** Where a page ended. It holds the end of the range too, since "now" moves on between pages. */
interface Cursor {
  fromMs: number;
  toMs: number;
  group: UsageGroup;
}

const maxPeriodsPerRead = 1_024;

export async function readUsage(store: UsageStore, query: Query): Promise<UsagePage> {
  const { zone, period, fields, tenants, name, queue, limit } = query;
  const cursor = query.after === undefined ? undefined : decodeCursor(query.after);
  const { fromMs, toMs } = await rangeOf(store, query, cursor);
  const periods = period ? [...zone.periods(period, fromMs, toMs)] : [{ label: "", fromMs, toMs }];
  const found: [Period, StoreUsageRow][] = [];
  // One period of all tenants may fill the page, so the reads start small and grow.
  let count = fields.includes("tenant") && !tenants ? 1 : 64;
  for (let first = 0; first < periods.length && found.length <= limit; ) {
    const some = periods.slice(first, first + count);
    const boundsMs = [...some.map((each) => each.fromMs), (some.at(-1) as Period).toMs];
    const after = first === 0 ? cursor?.group : undefined;
    const wanted = { boundsMs, by: fields, tenants, name, queue, after, limit: limit + 1 - found.length };
    for (const row of await store.usage(wanted)) found.push([some[row.period] as Period, row]);
    first += count;
    count = Math.min(2 * count, maxPeriodsPerRead);
  }
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    rows: found.slice(0, limit).map(([{ label }, row]) => rowOf(query, label, row)),
    next: last ? encodeCursor({ fromMs: last[0].fromMs, toMs, group: last[1] }) : null,
  };
}

async function rangeOf(store: UsageStore, query: Query, cursor: Cursor | undefined) {
  const endMs = query.toMs ?? cursor?.toMs ?? Math.floor(await store.nowMs()) + 1;
  const startMs = query.fromMs ?? query.zone.startOfMonth(endMs - 1);
  // The first page has passed this check, and its cursor has an end that has been widened since.
  checkRange(startMs, cursor && query.toMs === undefined ? Math.max(startMs, endMs - quarterMs) : endMs);
  const range = { fromMs: floorTo(startMs, quarterMs), toMs: ceilTo(endMs, quarterMs) };
  if (!cursor) return range;
  if (cursor.toMs !== range.toMs || cursor.fromMs < range.fromMs || cursor.fromMs >= range.toMs)
    throw notACursor();
  return cursor;
}

function rowOf({ period, fields }: Query, label: string, row: StoreUsageRow): UsageRow {
  const group: Record<string, string> = period ? { [period]: label } : {};
  for (const field of fields) group[field] = row[field];
  const { attempts, succeeded, failed, slotMs, cpuMs, costMs } = row;
  return Object.assign(group, { attempts, succeeded, failed, slotMs, cpuMs, costMs });
}

function encodeCursor({ fromMs, toMs, group }: Cursor): string {
  const parts = [fromMs, toMs, ...usageFields.map((field) => group[field])];
  return Buffer.from(parts.join("\0")).toString("base64url");
}

function decodeCursor(text: string): Cursor {
  const parts = Buffer.from(text, "base64url").toString().split("\0");
  const [from = "", to = "", tenant = "", name = "", queue = "", size = ""] = parts;
  const isQuarter = (ms: string) => /^-?\d{1,15}$/.test(ms) && Number(ms) % quarterMs === 0;
  if (parts.length !== 6 || !isQuarter(from) || !isQuarter(to)) throw notACursor();
  return { fromMs: Number(from), toMs: Number(to), group: { tenant, name, queue, size } };
}
