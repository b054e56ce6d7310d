import type { Share } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { type OpenTransaction, statement } from "../../database/database.js";

const upsert = statement(`
  insert into evenkeel.shares (
    tenant, queue, size, id, lane_id, tag, provisional, tier_weight, head_seq, runnable, weight, cursors,
    ready, running, backlog, average_cost_ms, average_wait_ms, served_ms, average_estimate_ms,
    average_estimated_cost_ms, changed_at
  )
  select
    unnest($1::text::text[]), unnest($2::text::text[]), unnest($3::text::text[]), unnest($4::text::bigint[]),
    unnest($5::text::bigint[]), unnest($6::text::numeric[]), unnest($7::text::numeric[]), unnest($8::text::float8[]),
    unnest($9::text::bigint[]), unnest($10::text::boolean[]), unnest($11::text::float8[]), unnest($12::text::json[]),
    unnest($13::text::bigint[]), unnest($14::text::integer[]), unnest($15::text::bigint[]), unnest($16::text::float8[]),
    unnest($17::text::float8[]), unnest($18::text::float8[]), unnest($19::text::float8[]), unnest($20::text::float8[]),
    $21::float8
  on conflict (tenant, queue, size) do update set
    lane_id = excluded.lane_id, tag = excluded.tag, provisional = excluded.provisional, tier_weight = excluded.tier_weight,
    head_seq = excluded.head_seq, runnable = excluded.runnable, weight = excluded.weight, cursors = excluded.cursors,
    ready = excluded.ready, running = excluded.running, backlog = excluded.backlog,
    average_cost_ms = excluded.average_cost_ms, average_wait_ms = excluded.average_wait_ms, served_ms = excluded.served_ms,
    average_estimate_ms = excluded.average_estimate_ms, average_estimated_cost_ms = excluded.average_estimated_cost_ms,
    changed_at = excluded.changed_at
`);

export function writeShares(tx: OpenTransaction, shares: ReadonlySet<Share>, nowMs: number): void {
  if (shares.size === 0) return;
  tx.send(upsert, [
    arrayOf(shares, (share) => share.account.id),
    arrayOf(shares, (share) => share.lane.queue),
    arrayOf(shares, (share) => share.lane.size),
    arrayOf(shares, (share) => share.id),
    arrayOf(shares, (share) => share.lane.id),
    arrayOf(shares, (share) => share.tag),
    arrayOf(shares, (share) => share.provisional),
    arrayOf(shares, (share) => share.tierWeight),
    arrayOf(shares, (share) => share.headSeq),
    arrayOf(shares, (share) => share.runnable),
    arrayOf(shares, (share) => share.weight),
    arrayOf(shares, (share) => JSON.stringify(share.cursors)),
    arrayOf(shares, (share) => share.ready),
    arrayOf(shares, (share) => share.running),
    arrayOf(shares, (share) => share.backlog),
    arrayOf(shares, (share) => share.averageCostMs),
    arrayOf(shares, (share) => share.averageWaitMs),
    arrayOf(shares, (share) => share.servedMs),
    arrayOf(shares, (share) => share.averageEstimateMs),
    arrayOf(shares, (share) => share.averageEstimatedCostMs),
    nowMs,
  ]);
}
