import type { TierSettings } from "@evenkeel/core";
import { invalid } from "@evenkeel/core/kit";
import { statement } from "../database/database.js";
import { withoutUndefined } from "./tenant-changes.js";
import type { Workspace } from "./workspace.js";

// Rounds review the tier's backlogged tenants a page at a time, which unparks those that a new limit frees. Any
// tenant that a round loads is held to the new limits at once.
const writeTier = statement(`
  with changed as (
    insert into evenkeel.tiers as tier (name, weight, cap, rate_limit, rate_per_ms, max_backlog, usage_allowance_ms)
    values ($1, $2, $3, $4, $5, $6, $7)
    on conflict (name) do update set
      weight = excluded.weight, cap = excluded.cap, rate_limit = excluded.rate_limit, rate_per_ms = excluded.rate_per_ms,
      max_backlog = excluded.max_backlog, usage_allowance_ms = excluded.usage_allowance_ms
    where tier is distinct from excluded
    returning name
  )
  update evenkeel.tenants set wake_at = least(wake_at, $8)
  where tier = (select name from changed) and backlog > 0
    and exists (select from evenkeel.shares where tenant = tenants.id and ready > 0 and not runnable offset 0)
`);

const pause = statement("insert into evenkeel.paused_queues (name) values ($1) on conflict do nothing");
const resume = statement("delete from evenkeel.paused_queues where name = $1");

export function setTier(workspace: Workspace, name: string, settings: Partial<TierSettings>): void {
  const { tx, ledger } = workspace;
  const { weight, cap, rate, maxBacklog, usageAllowance } = {
    ...ledger.tiers.get(name),
    ...withoutUndefined(settings),
  };
  if (weight === undefined) throw invalid("weight", "given for a new tier", weight);
  const limits = [cap, rate?.limit, rate?.per, maxBacklog, usageAllowance].map((limit) => limit ?? null);
  tx.send(writeTier, [name, weight, ...limits, ledger.nowMs]);
  workspace.markWritten();
}

export function setQueuePaused(workspace: Workspace, name: string, paused: boolean): void {
  workspace.tx.send(paused ? pause : resume, [name]);
  workspace.markWritten();
}
