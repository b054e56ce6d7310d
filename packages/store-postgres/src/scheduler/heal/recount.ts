import type { Size } from "@evenkeel/core";
import { type Census, emptyShare, isPauseKey, placeIn, recount } from "@evenkeel/core/internal";
import { reviewStanding, type Share, unsettle } from "@evenkeel/core/scheduling";
import { listOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import { loadPermits } from "../load/keys.js";
import { addQueues, readQueues } from "../load/queues.js";
import { loadUnchecked } from "../load/tenants.js";
import { leaseOf } from "../stored-job.js";
import { recountTierTotals } from "../tier-totals.js";
import type { Workspace } from "../workspace.js";
import { flush } from "../write/flush.js";
import { writeLines } from "../write/lines.js";
import { type Audit, readMiscountedKeys } from "./audit.js";
import { recountClaims } from "./recount-claims.js";
import { recountTrees } from "./trees.js";
import { ghostWaiters, lostLines, patienceMs, unfinishedStates } from "./unfinished.js";

// Without its row in jobs, a job has no name and no input. Its state is all that is left to delete.
const removeOrphans = statement(
  `delete from evenkeel.job_states where id = any(array(
    select id from ${unfinishedStates} s
    where tenant = any($1::text::text[]) and (select true from evenkeel.jobs where id = s.id) is null
  ))`,
  patienceMs,
);

interface CensusRow extends Omit<Census, "leases"> {
  tenant: string;
  queue: string;
  size: Size;
  shareId: number;
  leases: string[] | null;
}

const census = statement<CensusRow>(
  `select s.tenant, j.queue, s.size, min(s.share_id) as "shareId", count(*) filter (where state = 'ready') as ready,
    count(*) filter (where state <> 'running') as backlog, json_agg(lease) filter (where state = 'running') as leases,
    json_build_array(min(priority), max(priority)) as priorities,
    min(enqueue_seq) filter (where state = 'ready') as "firstEnqueueSeq",
    min(run_at) filter (where state = 'scheduled') as "firstRunAtMs"
  from ${unfinishedStates} s
  cross join lateral (select queue from evenkeel.jobs where id = s.id offset 0) j
  where s.tenant = any($1::text::text[])
  group by s.tenant, j.queue, s.size`,
  patienceMs,
);

// A share whose row was deleted may have been made again, under another id, while its jobs kept the first.
const rejoinShares = statement(
  `update evenkeel.job_states set share_id = astray.share_id from (
    select s.ctid as row, share.id as share_id from evenkeel.job_states s
    cross join lateral (
      select id from evenkeel.shares
      where tenant = s.tenant and size = s.size and queue = (select queue from evenkeel.jobs where id = s.id) offset 0
    ) share
    where s.state = 'ready' and s.tenant = any($1::text::text[]) and s.share_id <> share.id offset 0
  ) astray
  where job_states.ctid = astray.row`,
  patienceMs,
);

interface LaneTotals {
  queue: string;
  size: Size;
  ready: number;
  blocked: number;
  scheduled: number;
  running: number;
  activeShares: number;
  totalWeight: number;
}

const laneTotals = statement<LaneTotals>(
  `select queue, size, sum(ready)::bigint as ready, sum(blocked)::bigint as blocked,
    sum(backlog - ready - blocked)::bigint as scheduled, sum(running)::bigint as running,
    count(*) filter (where weight > 0) as "activeShares", sum(weight) as "totalWeight"
  from (
    select queue, size, ready, 0 as blocked, backlog, running, weight from evenkeel.shares where backlog > 0 or running > 0
    union all
    select (select queue from evenkeel.jobs where id = s.id), size, 0, 1, 0, 0, 0 from evenkeel.job_states s where state = 'blocked'
  ) parts
  where queue = any($1::text::text[]) group by queue, size`,
  patienceMs,
);

// It names the lines to write again.
const removeGhosts = statement<{ key: string; line: string }>(
  `with removed as (delete from ${ghostWaiters} returning key, line) select * from removed union ${lostLines}`,
  patienceMs,
);

/** Sets every count that an audit has doubted from the rows themselves. The ledger must be empty. */
export async function recountAll(workspace: Workspace, { tenants, queues }: Audit): Promise<void> {
  await recountTenants(workspace, tenants);
  await recountLanes(workspace, queues);
  await recountKeys(workspace);
  await recountClaims(workspace, tenants);
  recountTierTotals(workspace);
}

async function recountTenants(workspace: Workspace, tenants: readonly string[]): Promise<void> {
  const { tx, ledger } = workspace;
  if (tenants.length === 0) return;
  tx.send(removeOrphans, [listOf(tenants)]);
  const rows = await tx.query(census, [listOf(tenants)]);
  const accounts = await loadUnchecked(workspace, tenants, rows);
  const censuses = new Map<Share, Census>();
  for (const row of rows) {
    const [account, lane] = [ledger.account(row.tenant), ledger.lane(row.queue, row.size)];
    const share =
      account.shares.find((each) => each.lane === lane) ??
      ledger.addShare(emptyShare(row.shareId), account, lane);
    censuses.set(share, { ...row, leases: (row.leases ?? []).map((text) => leaseOf("", 0, text)) });
  }
  for (const account of accounts) {
    recount(ledger, account, censuses);
    reviewStanding(ledger, account);
  }
  flush(workspace);
  tx.send(rejoinShares, [listOf(tenants)]);
  recountTrees(tx, tenants);
}

async function recountLanes({ tx, ledger }: Workspace, queues: readonly string[]): Promise<void> {
  addQueues(ledger, await readQueues(tx, queues, ledger));
  const totals = await tx.query(laneTotals, [listOf(ledger.queues.keys())]);
  const nothing = { ready: 0, blocked: 0, scheduled: 0, running: 0, activeShares: 0, totalWeight: 0 };
  for (const { lanes } of ledger.queues.values()) {
    for (const lane of lanes.values()) {
      // A lowest tag of 0 is always true. The lane's next round raises it again.
      ledger.dirty.lanes.add(Object.assign(lane, nothing, { loadedTo: null, lowestTag: 0n }));
    }
  }
  for (const row of totals) Object.assign(ledger.lane(row.queue, row.size), row);
}

async function recountKeys({ tx, ledger }: Workspace): Promise<void> {
  const [ghosts, held] = await Promise.all([tx.query(removeGhosts), readMiscountedKeys(tx)]);
  const keys = [...held.keys(), ...ghosts.map(({ key }) => key)];
  await loadPermits(tx, ledger, keys);
  for (const [key, count] of held) Object.assign(ledger.permit(key), { held: count, holderId: null });
  for (const key of keys) unsettle(ledger, key);
  const lines = new Map(
    ghosts.map(({ key, line }) => [`${key}\0${line}`, { place: placeIn(key, line), servedSeq: 0 }]),
  );
  const touched = [...lines.values()].filter(({ place }) => place.ordered || isPauseKey(place.key));
  writeLines(tx, { left: [], joined: [], touched });
}
