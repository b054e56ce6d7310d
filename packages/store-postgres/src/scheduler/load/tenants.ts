import type { Size, TenantLimits } from "@evenkeel/core";
import { countsAgree, tenantLimitTable } from "@evenkeel/core/internal";
import {
  type Account,
  type AccountRecord,
  type Cursor,
  type Ledger,
  reviewStanding,
  type Share,
  type ShareRecord,
  type Starts,
} from "@evenkeel/core/scheduling";
import { arrayOf, listOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import { only } from "../../database/indexed.js";
import { limitsOf } from "../../tenants/limit-columns.js";
import { Drift } from "../heal/drift.js";
import type { Workspace } from "../workspace.js";
import { addQueues, type QueueRow, queueRows } from "./queues.js";

/** It also has the columns of its limits. */
interface TenantRow {
  id: string;
  tier: string;
  multiplier: number;
  paused: boolean;
  running: number;
  backlog: number;
  usage_ms: number;
  usage_updated_at: number;
  starts: Starts | null;
  due_at: number | null;
  wake_at: number | null;
  deleted: boolean;
  deleted_at: number | null;
  purge_through: number | null;
  tier_tag: number;
  waits_for_seat: boolean;
}

interface ShareRow {
  id: number;
  tenant: string;
  queue: string;
  size: Size;
  tag: string;
  provisional: string;
  tier_weight: number;
  head_seq: number;
  runnable: boolean;
  weight: number;
  cursors: Cursor[];
  ready: number;
  running: number;
  backlog: number;
  average_cost_ms: number | null;
  average_estimate_ms: number | null;
  average_estimated_cost_ms: number | null;
  average_wait_ms: number;
  served_ms: number;
}

// Each table comes as one JSON value, since the driver takes several times longer over a field than JSON.parse does.
// A tenant's shares in one queue come together, because a job that runs out of memory moves to the next size.
const tenants = statement<{
  tenants: TenantRow[] | null;
  shares: ShareRow[] | null;
  lanes: QueueRow[] | null;
}>(`
  with places as materialized (
    select * from unnest($2::text::text[], $3::text::text[]) named (tenant, queue)
    union
    select busy.* from unnest($1::text::text[]) named (id) cross join lateral (
      select tenant, queue from evenkeel.shares where tenant = named.id and (backlog > 0 or running > 0) offset 0
    ) busy
  ), wanted as (select distinct queue from places)
  select
    (
      select json_agg(t) from unnest($1::text::text[]) named (id)
      cross join lateral (select * from evenkeel.tenants where id = named.id offset 0) t
    ) as tenants,
    (
      select json_agg(s) from places cross join lateral (
        select id, tenant, queue, size, tag::text, provisional::text, tier_weight, head_seq, runnable, weight, cursors,
          ready, running, backlog, average_cost_ms, average_estimate_ms, average_estimated_cost_ms, average_wait_ms, served_ms
        from evenkeel.shares where tenant = places.tenant and queue = places.queue offset 0
      ) s
    ) as shares,
    (select json_agg(lane) from (${queueRows}) lane) as lanes
`);

/** A tenant in a queue. */
interface Place {
  tenant: string;
  queue: string;
}

/** The shares whose rows say that they are runnable. */
export const storedAsRunnable = new WeakSet<Share>();

/**
 * Loads each tenant with its shares that have jobs, and with those in `places` even if they are idle. After that, a
 * share of those places that the ledger lacks does not exist.
 */
export async function loadTenants(
  workspace: Workspace,
  ids: readonly string[],
  places: readonly Place[] = [],
): Promise<void> {
  const { ledger } = workspace;
  for (const account of await loadUnchecked(workspace, ids, places)) {
    if (!countsAgree(account)) throw new Drift("A tenant's counts do not add up.", [account.id]);
    // Time has passed since it was written, and its tier may have been edited.
    reviewStanding(ledger, account);
  }
}

/** Returns the tenants that are new to the ledger. */
export async function loadUnchecked(
  { tx, ledger }: Workspace,
  ids: readonly string[],
  places: readonly Place[],
): Promise<Account[]> {
  const missingPlaces = absentPlaces(ledger, places);
  const missing = new Set(
    [...ids, ...missingPlaces.map(({ tenant }) => tenant)].filter((id) => !ledger.accounts.has(id)),
  );
  if (missing.size + missingPlaces.length === 0) return [];
  const found = only(
    await tx.query(tenants, [
      listOf(missing),
      arrayOf(missingPlaces, (place) => place.tenant),
      arrayOf(missingPlaces, (place) => place.queue),
    ]),
  );
  addQueues(ledger, found.lanes ?? []);
  for (const row of found.tenants ?? []) ledger.addAccount(accountOf(row));
  for (const row of found.shares ?? []) {
    const share = ledger.addShare(shareOf(row), ledger.account(row.tenant), ledger.lane(row.queue, row.size));
    if (share.runnable) storedAsRunnable.add(share);
  }
  return [...missing].map((id) => ledger.account(id));
}

// A tenant's shares in a queue are loaded together and dropped together, so one of them stands for all.
function absentPlaces(ledger: Ledger, places: readonly Place[]): Place[] {
  const absent = new Map<string, Place>();
  let last: Place | undefined;
  for (const place of places) {
    if (place.tenant === last?.tenant && place.queue === last.queue) continue;
    last = place;
    const isLoaded = ledger.accounts.get(place.tenant)?.shares.some(({ lane }) => lane.queue === place.queue);
    if (!isLoaded) absent.set(`${place.tenant}\0${place.queue}`, place);
  }
  return [...absent.values()];
}

function accountOf(row: TenantRow): AccountRecord {
  return {
    id: row.id,
    tier: row.tier,
    multiplier: row.multiplier,
    paused: row.paused,
    ...limitsOf<TenantLimits>(tenantLimitTable, row),
    running: row.running,
    backlog: row.backlog,
    usageMs: row.usage_ms,
    usageUpdatedAtMs: row.usage_updated_at,
    starts: row.starts ?? [],
    dueAtMs: row.due_at,
    wakeAtMs: row.wake_at,
    deleted: row.deleted,
    deletedAtMs: row.deleted_at,
    purgeThrough: row.purge_through,
    tierTag: row.tier_tag,
    waitsForSeat: row.waits_for_seat,
  };
}

function shareOf(row: ShareRow): ShareRecord {
  return {
    id: row.id,
    tag: BigInt(row.tag),
    provisional: BigInt(row.provisional),
    tierWeight: row.tier_weight,
    headSeq: row.head_seq,
    runnable: row.runnable,
    weight: row.weight,
    cursors: row.cursors,
    ready: row.ready,
    running: row.running,
    backlog: row.backlog,
    averageCostMs: row.average_cost_ms,
    averageEstimateMs: row.average_estimate_ms,
    averageEstimatedCostMs: row.average_estimated_cost_ms,
    averageWaitMs: row.average_wait_ms,
    servedMs: row.served_ms,
  };
}
