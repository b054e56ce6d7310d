import { type Lane, lowestTag } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { type OpenTransaction, statement } from "../../database/database.js";

const upsert = statement(`
  insert into evenkeel.lanes (
    queue, size, id, virtual_now, lowest_tag, total_weight, active_shares, scheduled, ready, blocked, running, served_ms,
    average_turnaround_ms, changed_at
  )
  select
    unnest($1::text::text[]), unnest($2::text::text[]), unnest($3::text::bigint[]), unnest($4::text::numeric[]),
    unnest($5::text::numeric[]), unnest($6::text::float8[]), unnest($7::text::integer[]), unnest($8::text::bigint[]),
    unnest($9::text::bigint[]), unnest($10::text::bigint[]), unnest($11::text::integer[]), unnest($12::text::float8[]),
    unnest($13::text::float8[]), $14::float8
  on conflict (queue, size) do update set
    virtual_now = excluded.virtual_now, lowest_tag = excluded.lowest_tag, total_weight = excluded.total_weight,
    active_shares = excluded.active_shares, scheduled = excluded.scheduled, ready = excluded.ready,
    blocked = excluded.blocked, running = excluded.running, served_ms = excluded.served_ms,
    average_turnaround_ms = excluded.average_turnaround_ms, changed_at = excluded.changed_at
`);

export function writeLanes(tx: OpenTransaction, lanes: ReadonlySet<Lane>, nowMs: number): void {
  if (lanes.size === 0) return;
  tx.send(upsert, [
    arrayOf(lanes, (lane) => lane.queue),
    arrayOf(lanes, (lane) => lane.size),
    arrayOf(lanes, (lane) => lane.id),
    arrayOf(lanes, (lane) => lane.virtualNow),
    arrayOf(lanes, lowestTag),
    arrayOf(lanes, (lane) => lane.totalWeight),
    arrayOf(lanes, (lane) => lane.activeShares),
    arrayOf(lanes, (lane) => lane.scheduled),
    arrayOf(lanes, (lane) => lane.ready),
    arrayOf(lanes, (lane) => lane.blocked),
    arrayOf(lanes, (lane) => lane.running),
    arrayOf(lanes, (lane) => lane.servedMs),
    arrayOf(lanes, (lane) => lane.averageTurnaroundMs),
    nowMs,
  ]);
}
