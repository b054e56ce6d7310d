import type { JobOutlook } from "@evenkeel/core";
import { LaneOutlook } from "@evenkeel/core/internal";
import { listOf } from "../../database/arrays.js";
import { type Database, type Session, statement } from "../../database/database.js";
import { useIndexes } from "../../database/indexed.js";
import { countAhead, countedJobs, type ShareLine } from "./places.js";
import { viewLane } from "./view-lane.js";

interface Row {
  id: string;
  tenant: string;
  queue: string;
  size: string;
  priority: number;
  /** Null until intake. */
  enqueueSeq: number | null;
  share: ShareLine | null;
  headWaitMs: number;
}

/** The places and likely starts of ready jobs. Jobs of one share, or of one lane, share what is read for them. */
export function loadOutlooks(database: Database, ids: readonly string[]): Promise<JobOutlook[]> {
  return database.transaction(async (tx) => {
    tx.send(useIndexes);
    tx.discard();
    const outlooks = new Map<string, JobOutlook>();
    const rows = await tx.query(locate, [listOf(new Set(ids))]);
    await Promise.all(
      groups(rows, (row) => `${row.size} ${row.queue}`).map((lane) => fillLane(tx, lane, outlooks)),
    );
    return ids.map((id) => outlooks.get(id) ?? { ahead: null, estimatedStartAt: null });
  });
}

type Group = [Row, ...Row[]];

async function fillLane(tx: Session, rows: Group, outlooks: Map<string, JobOutlook>): Promise<void> {
  const shares = groups(rows, (row) => row.tenant);
  const [view, ...places] = await Promise.all([
    viewLane(
      tx,
      rows[0],
      shares.map(([{ tenant }]) => tenant),
    ),
    ...shares.map((share) => placesOf(tx, share)),
  ]);
  const lane = view && new LaneOutlook(view);
  for (const [index, share] of shares.entries()) {
    const waitOf = lane?.waitsOf(share[0].tenant, share[0].headWaitMs);
    for (const [at, { id }] of share.entries()) {
      const ahead = places[index]?.[at] ?? null;
      const waitMs = ahead === null ? null : (waitOf?.(ahead) ?? null);
      // More digits would be false precision, and could tell just when another tenant's job will end.
      const startMs = view && waitMs !== null ? view.nowMs + Number(waitMs.toPrecision(2)) : null;
      outlooks.set(id, { ahead, estimatedStartAt: startMs === null ? null : new Date(startMs) });
    }
  }
}

/** A job that no round has taken in will join the end of its priority, behind those that arrived before it. */
async function placesOf(tx: Session, rows: Group): Promise<(number | null)[]> {
  const [{ share, tenant, queue, size }] = rows;
  const positions = rows.map(({ priority, enqueueSeq }) => ({
    priority,
    enqueueSeq: enqueueSeq ?? Number.MAX_SAFE_INTEGER,
  }));
  const [ready, arriving] = await Promise.all([
    share ? countAhead(tx, share, positions) : rows.map(() => 0),
    rows.some((row) => row.enqueueSeq === null) ? tx.query(arrivals, [tenant, queue, size]) : [],
  ]);
  return rows.map(({ id, priority, enqueueSeq }, index) => {
    const ahead = ready[index] ?? null;
    if (ahead === null || enqueueSeq !== null) return ahead;
    const own = arriving.findIndex((other) => other.id === id);
    const before = arriving.filter((other, at) => (other.priority - priority || at - own) < 0);
    return own < 0 ? null : ahead + before.length;
  });
}

function groups(rows: readonly Row[], keyOf: (row: Row) => string): Group[] {
  const byKey = new Map<string, Group>();
  for (const row of rows) if (!byKey.get(keyOf(row))?.push(row)) byKey.set(keyOf(row), [row]);
  return [...byKey.values()];
}

const locate = statement<Row>(`
  select j.id, j.tenant, j.queue, coalesce(s.size, j.size) as size, j.priority, s.enqueue_seq as "enqueueSeq",
    case when share.ready > 0 then json_build_object('id', share.id, 'cursors', share.cursors, 'ready', share.ready) end as share,
    coalesce((select evenkeel.now_ms()) - (
      select run_at from evenkeel.job_states where state = 'ready' and share_id = share.id
        and (priority, enqueue_seq) >= ((share.cursors -> 0 ->> 0)::integer, (share.cursors -> 0 ->> 1)::bigint)
      order by priority, enqueue_seq limit 1
    ), 0) as "headWaitMs"
  from unnest($1::text::uuid[]) as wanted (id)
  cross join lateral (select * from evenkeel.jobs where id = wanted.id limit 1) j
  left join lateral (select * from evenkeel.job_states where id = wanted.id limit 1) s on true
  left join lateral (
    select * from evenkeel.shares where tenant = j.tenant and queue = j.queue and size = coalesce(s.size, j.size) limit 1
  ) share on true
  where coalesce(s.state, 'ready') = 'ready'`);

const arrivals = statement<{ id: string; priority: number }>(`
  select j.id, j.priority from (
    select a.id as arrival, each.* from (select * from evenkeel.arrivals where tenant = $1::text and id > 0 order by id limit ${countedJobs}) a,
      unnest(a.job_ids) with ordinality as each (id, n)
    limit ${countedJobs}
  ) first
  cross join lateral (select * from evenkeel.jobs where id = first.id limit 1) j
  where j.queue = $2::text and j.size = $3::text and j.run_at <= (select evenkeel.now_ms())
  order by first.arrival, first.n`);
