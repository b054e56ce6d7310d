import type { Size } from "@evenkeel/core";
import type { Lane, Rank } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";

export interface LeaderRow {
  lane_id: number;
  tenant: string;
  tag: string;
  tier_weight: number;
  head_seq: number;
}

export interface LeaderPage {
  queue: string;
  size: Size;
  count: number;
  after?: Rank;
}

const leaders = statement<LeaderRow>(`
  select lane.id as lane_id, share.*
  from unnest($1::text::text[], $2::text::text[], $3::text::integer[], $4::text::numeric[], $5::text::float8[], $6::text::bigint[])
    page (queue, size, count, tag, tier_weight, head_seq)
  cross join lateral (
    select id, lowest_tag from evenkeel.lanes where queue = page.queue and size = page.size and ready > 0 offset 0
  ) lane
  cross join lateral (
    select tenant, tag, tier_weight, head_seq from evenkeel.shares
    where runnable and lane_id = lane.id
      and (tag, -tier_weight, head_seq) > (coalesce(page.tag, lane.lowest_tag), -page.tier_weight, page.head_seq)
    order by tag, -tier_weight, head_seq
    limit page.count
  ) share
`);

/** Each lane's next runnable shares, in their turn. */
export async function readLeaders(tx: Session, pages: readonly LeaderPage[]): Promise<LeaderRow[]> {
  if (pages.length === 0) return [];
  return tx.query(leaders, [
    arrayOf(pages, (page) => page.queue),
    arrayOf(pages, (page) => page.size),
    arrayOf(pages, (page) => page.count),
    arrayOf(pages, (page) => page.after?.tag),
    arrayOf(pages, (page) => page.after?.tierWeight ?? Infinity),
    arrayOf(pages, (page) => page.after?.headSeq ?? 0),
  ]);
}

/** Takes the lane's first `count` rows, of which at least so many were asked for. Load the tenants that it returns. */
export function takeLeaders(lane: Lane, rows: readonly LeaderRow[], count: number): string[] {
  const page = rows.filter((row) => row.lane_id === lane.id).slice(0, count);
  const last = page[count - 1];
  lane.loadedTo = last
    ? { tag: BigInt(last.tag), tierWeight: last.tier_weight, headSeq: last.head_seq }
    : "all";
  return page.map((row) => row.tenant);
}
