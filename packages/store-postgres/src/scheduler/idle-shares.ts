import { type Database, statement } from "../database/database.js";
import { only, read } from "../database/indexed.js";
import type { Workspace } from "./workspace.js";

// A tenant may use a new queue name every day. Without this, their rows would stay, and be listed, for ever.

const idleMs = 3_600_000;
const batch = 1_000;

const isEmptyLane =
  "lane.scheduled + lane.ready + lane.blocked + lane.running = 0 and lane.changed_at < $1::float8";

// A share whose tag is past the clock has a debt, which a new share would not. In a lane that has long stood empty
// the clock stands still too, and there is nobody left to whom the debt is owed.
const idleShares = `
  select share.row from evenkeel.lanes lane cross join lateral (
    select ctid as row from evenkeel.shares
    where lane_id = lane.id and backlog = 0 and running = 0 and changed_at < $1::float8
      and (tag <= lane.virtual_now or ${isEmptyLane})
    offset 0
  ) share
  limit ${batch}`;

// A lane goes after its shares, as their tags mean nothing without its clock.
const idleLanes = `
  select ctid from evenkeel.lanes lane where ${isEmptyLane}
    and (select true from evenkeel.shares where lane_id = lane.id and backlog = 0 and running = 0 limit 1) is null
  limit ${batch}`;

const now = statement<{ now: number }>("select evenkeel.now_ms() as now");
const anyIdle = statement<{ any: boolean }>(`select exists (${idleShares}) or exists (${idleLanes}) as any`);
const removeShares = statement(`delete from evenkeel.shares where ctid = any (array(${idleShares}))`);
const removeLanes = statement(`delete from evenkeel.lanes where ctid = any (array(${idleLanes}))`);

/** Looking needs no lock. */
export async function hasIdleShares(database: Database): Promise<boolean> {
  const beforeMs = only(await database.query(now)).now - idleMs;
  return only(await read(database, anyIdle, [beforeMs])).any;
}

/** Removes a batch of the shares and lanes that have long had no job. The ledger must be empty. */
export function removeIdleShares({ tx, ledger }: Workspace): void {
  tx.send(removeShares, [ledger.nowMs - idleMs]);
  tx.send(removeLanes, [ledger.nowMs - idleMs]);
}
