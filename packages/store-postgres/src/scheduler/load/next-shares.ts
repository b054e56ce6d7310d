import type { Credit, Size } from "@evenkeel/core";
import { sizes } from "@evenkeel/core/kit";
import type { Lane, Rank } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";

export interface NextShare {
  lane_id: number;
  tenant: string;
  tag: string;
  tier_weight: number;
  head_seq: number;
}

export interface SharePage {
  queue: string;
  size: Size;
  count: number;
  after?: Rank;
}

const nextShares = statement<NextShare>(`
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
export async function readNextShares(tx: Session, pages: readonly SharePage[]): Promise<NextShare[]> {
  if (pages.length === 0) return [];
  return tx.query(nextShares, [
    arrayOf(pages, (page) => page.queue),
    arrayOf(pages, (page) => page.size),
    arrayOf(pages, (page) => page.count),
    arrayOf(pages, (page) => page.after?.tag),
    arrayOf(pages, (page) => page.after?.tierWeight ?? Infinity),
    arrayOf(pages, (page) => page.after?.headSeq ?? 0),
  ]);
}

/** Takes the lane's first `count` rows, of which at least so many were asked for. Load the tenants that it returns. */
export function takeNextShares(lane: Lane, rows: readonly NextShare[], count: number): string[] {
  const page = rows.filter((row) => row.lane_id === lane.id).slice(0, count);
  const last = page[count - 1];
  lane.loadedTo = last
    ? { tag: BigInt(last.tag), tierWeight: last.tier_weight, headSeq: last.head_seq }
    : "all";
  return page.map((row) => row.tenant);
}

/** For every lane that the credits could serve, one share more than they could start jobs of. */
export function firstPages(credits: readonly Credit[]): SharePage[] {
  const pages = new Map<`${Size}${string}`, SharePage>();
  for (const credit of credits) {
    for (const queue of credit.queues) {
      for (const size of sizes.slice(0, sizes.indexOf(credit.size) + 1)) {
        const page = pages.get(`${size}${queue}`) ?? { queue, size, count: 1 };
        page.count += credit.count;
        pages.set(`${size}${queue}`, page);
      }
    }
  }
  return [...pages.values()];
}
