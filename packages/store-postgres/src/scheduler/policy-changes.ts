import type { TierSettings } from "@evenkeel/core";
import { tenantLimitTable } from "@evenkeel/core/internal";
import { invalid } from "@evenkeel/core/kit";
import { statement } from "../database/database.js";
import { limitColumns, limitValues } from "../tenants/limit-columns.js";
import { withoutUndefined } from "./tenant-changes.js";
import { setTotalCap } from "./tier-totals.js";
import { offerRoomIn } from "./trees/write-trees.js";
import type { Workspace } from "./workspace.js";

const columns = ["weight", ...limitColumns(tenantLimitTable)];

// Rounds review the tier's backlogged tenants a page at a time, which unparks those that a new limit frees. Any
// tenant that a round loads is held to the new limits at once.
const writeTier = statement(`
  with changed as (
    insert into evenkeel.tiers as tier (name, ${columns}) values ($1, ${columns.map((_, index) => `$${index + 3}`)})
    on conflict (name) do update set (${columns}) = (${columns.map((column) => `excluded.${column}`)})
    where tier is distinct from excluded
    returning name
  )
  update evenkeel.tenants set wake_at = least(wake_at, $2)
  where tier = (select name from changed) and backlog > 0
    and exists (select from evenkeel.shares where tenant = tenants.id and ready > 0 and not runnable offset 0)
`);

const pause = statement("insert into evenkeel.paused_queues (name) values ($1) on conflict do nothing");
const resume = statement("delete from evenkeel.paused_queues where name = $1");

export function setTier(workspace: Workspace, name: string, settings: Partial<TierSettings>): void {
  const { tx, ledger } = workspace;
  const { weight, totalCap, ...limits } = { ...ledger.tiers.get(name), ...withoutUndefined(settings) };
  if (weight === undefined) throw invalid("weight", "given for a new tier", weight);
  tx.send(writeTier, [name, ledger.nowMs, weight, ...limitValues(tenantLimitTable, limits)]);
  if (totalCap !== undefined) setTotalCap(workspace, name, totalCap);
  offerRoomIn(workspace, ledger.crowded);
}

export function setQueuePaused(workspace: Workspace, name: string, paused: boolean): void {
  workspace.tx.send(paused ? pause : resume, [name]);
}
