import { EvenkeelError, type TenantSettings } from "@evenkeel/core";
import { show, suggest } from "@evenkeel/core/kit";
import { type Account, emptyAccount, reviewStanding } from "@evenkeel/core/scheduling";
import { statement } from "../database/database.js";
import { onlyRow } from "./lock.js";
import type { Workspace } from "./workspace.js";

const writeSettings = statement(`
  insert into evenkeel.tenants (
    id, tier, multiplier, paused, cap, rate_limit, rate_per_ms, max_backlog, usage_allowance_ms, deleted, deleted_at
  )
  values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
  on conflict (id) do update set
    tier = excluded.tier, multiplier = excluded.multiplier, paused = excluded.paused, cap = excluded.cap,
    rate_limit = excluded.rate_limit, rate_per_ms = excluded.rate_per_ms, max_backlog = excluded.max_backlog,
    usage_allowance_ms = excluded.usage_allowance_ms, deleted = excluded.deleted, deleted_at = excluded.deleted_at
`);

// A tenant that has only just submitted, or only has a schedule, has no row yet.
const isKnown = statement<{ known: boolean }>(`
  select coalesce(
    (select not deleted from evenkeel.tenants where id = $1),
    exists (select from evenkeel.arrivals where tenant = $1)
      or exists (select from evenkeel.schedules where tenant = $1 and deleted_at is null)
  ) as known
`);

const finishPurge = statement(`
  with purged as (
    update evenkeel.tenants set purge_through = null
    where id = $1 and not exists (select from evenkeel.jobs where tenant = $1 and (tenants.deleted or created_at <= tenants.deleted_at))
    returning deleted
  )
  delete from evenkeel.shares where tenant = $1 and (select deleted from purged)
`);

export async function setTenant(
  workspace: Workspace,
  id: string,
  settings: Partial<TenantSettings>,
): Promise<void> {
  const { tiers } = workspace.ledger;
  if (settings.tier !== undefined && !tiers.has(settings.tier)) {
    const message = `There is no tier ${show(settings.tier)}. ${suggest(settings.tier, [...tiers.keys()])}`;
    throw new EvenkeelError("invalid_input", message, { field: "tier" });
  }
  await change(workspace, id, { ...withoutUndefined(settings), deleted: false });
}

/** Leaves a row that refuses submits, with the settings of a new tenant. */
export async function deleteTenant(workspace: Workspace, id: string): Promise<boolean> {
  if (!onlyRow(await workspace.tx.query(isKnown, [id])).known) return false;
  const { running, backlog, dueAtMs, wakeAtMs, ...blank } = emptyAccount(id);
  await change(workspace, id, {
    ...blank,
    deleted: true,
    deletedAtMs: workspace.ledger.nowMs,
    purgeThrough: workspace.state.lastEventId,
  });
  return true;
}

/** Ends a deletion, unless one of its jobs is left. */
export function forgetShares(workspace: Workspace, id: string): void {
  workspace.tx.send(finishPurge, [id]);
  workspace.markWritten();
}

async function change(workspace: Workspace, id: string, fields: Partial<Account>): Promise<void> {
  const { tx, ledger } = workspace;
  await workspace.loadTenants([id]);
  const account = Object.assign(ledger.account(id), fields);
  const { tier, multiplier, paused, cap, rate, maxBacklog, usageAllowance, deleted, deletedAtMs } = account;
  const limits = [cap, rate?.limit ?? null, rate?.per ?? null, maxBacklog, usageAllowance];
  tx.send(writeSettings, [id, tier, multiplier, paused, ...limits, deleted, deletedAtMs]);
  ledger.dirty.accounts.add(account);
  reviewStanding(ledger, account);
}

export function withoutUndefined<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}
