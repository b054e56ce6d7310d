import type { Share } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { type OpenTransaction, statement } from "../../database/database.js";

const upsert = statement(`
  insert into evenkeel.shares (
    tenant, queue, size, id, lane_id, tag, provisional, tier_weight, head_seq, runnable, weight, cursors,
    ready, running, backlog, average_cost_ms, average_wait_ms, served_ms
  )
  select * from unnest(
    $1::text::text[], $2::text::text[], $3::text::text[], $4::text::bigint[], $5::text::bigint[], $6::text::numeric[],
    $7::text::numeric[], $8::text::float8[], $9::text::bigint[], $10::text::boolean[], $11::text::float8[],
    $12::text::json[], $13::text::bigint[], $14::text::integer[], $15::text::bigint[], $16::text::float8[],
    $17::text::float8[], $18::text::float8[]
  )
  on conflict (tenant, queue, size) do update set
    tag = excluded.tag, provisional = excluded.provisional, tier_weight = excluded.tier_weight,
    head_seq = excluded.head_seq, runnable = excluded.runnable, weight = excluded.weight, cursors = excluded.cursors,
    ready = excluded.ready, running = excluded.running, backlog = excluded.backlog,
    average_cost_ms = excluded.average_cost_ms, average_wait_ms = excluded.average_wait_ms, served_ms = excluded.served_ms
`);

export function writeShares(tx: OpenTransaction, shares: ReadonlySet<Share>): void {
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
  ]);
}
