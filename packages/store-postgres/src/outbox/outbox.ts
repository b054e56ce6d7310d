import { EvenkeelError, type JobEvent, type OutboxStore } from "@evenkeel/core";
import { invalid } from "@evenkeel/core/kit";
import { reasonFor } from "@evenkeel/core/scheduling";
import { type Database, statement } from "../database/database.js";
import { only, read } from "../database/indexed.js";
import { removedThrough, resumeEvents } from "./gaps.js";
import type { StoredEvent } from "./stored-event.js";

export function createOutbox(database: Database): OutboxStore {
  return {
    async bounds() {
      const { oldest, latest } = only(await database.query(readBounds));
      return { oldest: String(oldest), latest: String(latest) };
    },
    async read(after, limit) {
      const from = parseCursor(after, "after");
      let rows = await read(database, readRounds, [from, from + limit]);
      if (from > only(rows).latest) {
        // The reader may have seen events that a failover has undone, and be the first to come since.
        await resumeEvents(database);
        rows = await read(database, readRounds, [from, from + limit]);
      }
      const { oldest, latest, gaps } = only(rows);
      if (from > latest)
        throw invalid("after", `the id of an event, of which the latest is "${latest}"`, after);
      if (from < oldest) {
        const message = `The events after "${after}" are no longer kept. Read the jobs' state afresh, and go on after "${oldest}" or later.`;
        throw new EvenkeelError("cursor_expired", message, { field: "after" });
      }
      // A page ends where a gap begins, and the gap is an empty page of its own.
      const nextGap = gaps.find(({ last }) => from < last);
      if (nextGap && from >= nextGap.after) {
        return { events: [], cursor: String(nextGap.last), more: nextGap.last < latest };
      }
      const passed = gaps.findLast(({ last }) => last <= from);
      const lastGap = passed && { after: String(passed.after), before: String(passed.last + 1) };
      const through = Math.min(from + limit, nextGap?.after ?? latest);
      const events: JobEvent[] = [];
      for (const { first_id, at, events: text } of rows) {
        const entries: (StoredEvent | null)[] = JSON.parse(text ?? "[]");
        entries.forEach((entry, index) => {
          const id = first_id + index;
          if (!entry || id <= from || id > through) return;
          const event = eventOf(id, at, entry);
          if (lastGap) event.lastGap = lastGap;
          events.push(event);
        });
      }
      return { events, cursor: String(through), more: through < latest };
    },
  };
}

export function parseCursor(cursor: string, field: string): number {
  if (typeof cursor === "string" && /^(0|[1-9]\d*)$/.test(cursor) && Number(cursor) < 2 ** 52)
    return Number(cursor);
  throw invalid(field, 'the id of an event, or "0"', cursor);
}

function eventOf(id: number, atMs: number, entry: StoredEvent): JobEvent {
  const [jobId, seq, tenant, name, queue, size, state, attempt, cause, outcome, slotMs, cpuMs] = entry;
  const reason = cause ? reasonFor(cause) : null;
  const event: JobEvent = {
    id: String(id),
    seq,
    at: new Date(atMs),
    jobId,
    tenant,
    name,
    queue,
    size,
    state,
    reason,
    attempt,
  };
  if (outcome) event.ended = { outcome, slotMs: slotMs ?? 0, cpuMs: cpuMs ?? null };
  return event;
}

interface Bounds {
  oldest: number;
  latest: number;
}

const readBounds = statement<Bounds>(`
  select (select ${removedThrough} from evenkeel.outbox_mark where id = 1) as oldest,
    (select last_event_id from evenkeel.scheduler_state where id = 1) as latest`);

interface PageRow extends Bounds {
  /** In order. No event has an id above `after` and up to `last`. */
  gaps: { after: number; last: number }[];
  first_id: number;
  at: number;
  events: string | null;
}

// The page ends in the first row that reaches its last id.
const readRounds = statement<PageRow>(`
  select bounds.*, o.first_id, o.at, o.events
  from (
    ${readBounds.text}, to_json(array(
      select json_build_object('after', lower(gap) - 1, 'last', upper(gap) - 1)
      from unnest((select gaps from evenkeel.outbox_mark where id = 1)) as gap
    )) as gaps
    offset 0
  ) bounds
  left join (
    select * from evenkeel.outbox
    where last_id > $1::bigint and last_id <= coalesce(
      (select last_id from evenkeel.outbox where last_id >= $2::bigint order by last_id limit 1), $2::bigint
    )
  ) o on true
  order by o.first_id`);
