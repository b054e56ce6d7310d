import type { SinkPosition, SinkStatus, SinkStore } from "@evenkeel/core";
import { type Database, statement } from "../database/database.js";
import { read } from "../database/indexed.js";
import { removedThrough } from "./gaps.js";
import { parseCursor } from "./outbox.js";

export function createSinks(database: Database): SinkStore {
  return {
    claim: async (name, owner, ttlMs) => (await database.query(claim, [name, owner, ttlMs]))[0] ?? null,
    async save(name, owner, { cursor, memo, lastError }) {
      const saved = await database.query(save, [
        name,
        owner,
        cursor === undefined ? null : parseCursor(cursor, "cursor"),
        memo !== undefined,
        memo ?? null,
        lastError !== undefined,
        lastError?.replaceAll("\0", "\uFFFD") ?? null,
      ]);
      return saved.length > 0;
    },
    release: async (name, owner) => void (await database.query(release, [name, owner])),
    list: () => read(database, list),
  };
}

const claim = statement<SinkPosition>(`
  insert into evenkeel.sinks as sink (name, cursor, owner, owned_until, seen_at)
  select $1::text, ${removedThrough}, $2::text, now + $3::float8, now
  from evenkeel.outbox_mark, evenkeel.now_ms() as now
  on conflict (name) do update set owner = excluded.owner, owned_until = excluded.owned_until, seen_at = excluded.seen_at
  where sink.owner is null or sink.owner = excluded.owner or sink.owned_until <= excluded.seen_at
  returning cursor::text, memo`);

// A claim that has run out still saves until another owner takes it: that only spares a repeat.
const save = statement<{ name: string }>(`
  update evenkeel.sinks set
    cursor = coalesce($3::bigint, cursor),
    memo = case when $4::boolean then $5::text else memo end,
    last_error = case when $6::boolean then $7::text else last_error end,
    seen_at = evenkeel.now_ms()
  where name = $1::text and owner = $2::text
  returning name`);

const release = statement(
  "update evenkeel.sinks set owner = null, owned_until = 0 where name = $1::text and owner = $2::text",
);

const list = statement<SinkStatus>(`
  select name, cursor::text, case when owned_until > now then owner end as owner,
    (
      select coalesce(sum(upper(ids) - lower(ids)), 0)::bigint from unnest(
        int8multirange(int8range(cursor, greatest(cursor, (select last_event_id from evenkeel.scheduler_state where id = 1)), '(]'))
          - (select gaps from evenkeel.outbox_mark where id = 1)
      ) as ids
    ) as "lagEvents",
    greatest(now - (select at from evenkeel.outbox where last_id > cursor order by last_id limit 1), 0) as "lagMs",
    last_error as "lastError"
  from evenkeel.sinks, evenkeel.now_ms() as now order by name`);
