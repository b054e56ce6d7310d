import type { Position } from "@evenkeel/core/internal";
import { type Cursor, comparePositions } from "@evenkeel/core/scheduling";
import { arrayOf, type InColumns, rowsOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";
import { only } from "../../database/indexed.js";

/** So many of a share's first jobs are counted one by one. Further back, a place comes from a sample. */
export const countedJobs = 2_000;
const mostPriorities = 32;
const stretches = 32;
const probedJobs = 32;

export interface ShareLine {
  id: number;
  cursors: readonly Cursor[];
  ready: number;
}

/** How many of the share's ready jobs come before each position. All of them share one walk and one sample. */
export async function countAhead(
  tx: Session,
  share: ShareLine,
  positions: readonly Position[],
): Promise<(number | null)[]> {
  const last = positions.reduce((a, b) => (comparePositions(a, b) > 0 ? a : b));
  const ranges = [0, 1, 2].map((column) => arrayOf(share.cursors, (cursor) => cursor[column]));
  const first = rowsOf(only(await tx.query(front, [share.id, ...ranges, last.priority, last.enqueueSeq])));
  const sample = first.length < countedJobs ? [] : await sampleOf(tx, share.id, first.at(-1) as Position);
  return positions.map((position) => {
    const ahead = first.findIndex((other) => comparePositions(other, position) >= 0);
    if (ahead >= 0) return ahead;
    if (first.length < countedJobs) return first.length;
    if (!sample) return null;
    return countedJobs + Math.round(partBefore(sample, position) * Math.max(0, share.ready - countedJobs));
  });
}

// The last position is compared only after the limit. In the index scan, it would not stop the walk before the next priority.
const front = statement<InColumns<Position>>(`
  select json_agg(priority) as priority, json_agg(enqueue_seq) as "enqueueSeq" from (
    select s.* from unnest($2::text::integer[], $3::text::bigint[], $4::text::integer[]) as range (priority, enqueue_seq, last_priority)
    cross join lateral (
      select priority, enqueue_seq from evenkeel.job_states
      where state = 'ready' and share_id = $1::bigint and (priority, enqueue_seq) >= (range.priority, range.enqueue_seq)
        and priority <= least(range.last_priority, $5::integer)
      order by priority, enqueue_seq limit ${countedJobs}
    ) s
    limit ${countedJobs}
  ) first
  where (priority, enqueue_seq) < ($5::integer, $6::bigint)`);

/** Part of the sequence numbers of one priority, and about how many jobs are in it. */
interface Stretch {
  priority: number;
  low: number;
  high: number;
  jobs: number;
}

/** Null for a share with too many priorities to sample each. */
async function sampleOf(tx: Session, shareId: number, after: Position): Promise<Stretch[] | null> {
  const sample = await tx.query(probe, [shareId, after.priority, after.enqueueSeq]);
  const priorities = new Set(sample.map(({ priority }) => priority)).size;
  return priorities > mostPriorities ? null : sample;
}

function partBefore(sample: readonly Stretch[], { priority, enqueueSeq }: Position): number {
  let [before, all] = [0, 0];
  for (const stretch of sample) {
    const within = Math.min(1, Math.max(0, (enqueueSeq - stretch.low) / (stretch.high - stretch.low)));
    before += stretch.jobs * (stretch.priority === priority ? within : Number(stretch.priority < priority));
    all += stretch.jobs;
  }
  return all > 0 ? before / all : 0;
}

const ofShare = "from evenkeel.job_states where state = 'ready' and share_id = $1::bigint";
const endOfBand = `case when h.enqueue_seq < 0 then -1 else ${Number.MAX_SAFE_INTEGER} end`;
const inPart = `${ofShare} and priority = b.priority
  and enqueue_seq >= b.low + b.width * (part - 1) / b.parts and enqueue_seq < b.low + b.width * part / b.parts`;
const from = (seq: string) => `(
  select enqueue_seq ${ofShare} and priority = s.priority and enqueue_seq >= ${seq} and enqueue_seq < s.high
  order by enqueue_seq limit ${probedJobs}
)`;

// All tenants draw on one sequence, so a share's numbers have gaps. Each stretch is cut down to its first and last job,
// and how far a few jobs reach from two points in it says how thick they lie. Jobs that go first after a wait have
// numbers below zero, far from the others, so they are a band of their own.
const probe = statement<Stretch>(`
  with recursive heads as (
    (select priority, enqueue_seq ${ofShare} and (priority, enqueue_seq) > ($2::integer, $3::bigint)
     order by priority, enqueue_seq limit 1)
    union all
    select next.* from heads h, lateral (
      select priority, enqueue_seq ${ofShare} and (priority, enqueue_seq) > (h.priority, ${endOfBand})
      order by priority, enqueue_seq limit 1
    ) next
  ),
  bands as materialized (
    select h.priority, h.enqueue_seq as low, greatest(2, ${stretches} / count(*) over ()) as parts, (
      select enqueue_seq + 1 - h.enqueue_seq ${ofShare} and priority = h.priority and enqueue_seq <= ${endOfBand}
      order by enqueue_seq desc limit 1
    ) as width
    from (select * from heads limit ${mostPriorities + 1}) h
  ),
  s as materialized (
    select b.priority, (select enqueue_seq ${inPart} order by enqueue_seq limit 1) as low,
      (select enqueue_seq + 1 ${inPart} order by enqueue_seq desc limit 1) as high
    from bands b, generate_series(1, parts) as part
  )
  select s.*, (s.high - s.low)::float8 * thickness as jobs from s, lateral (
    select sum(jobs) / sum(reach)::float8 as thickness
    from (values (s.low + (s.high - s.low) / 4), (s.low + (s.high - s.low) * 2 / 3)) as point (seq), lateral (
      select count(*) as jobs, max(enqueue_seq) + 1 - point.seq as reach from ${from("point.seq")} next
    ) probed
  ) measured
  where thickness is not null`);
