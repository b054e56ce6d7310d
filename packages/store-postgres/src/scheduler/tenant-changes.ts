import { EvenkeelError, type TenantSettings } from "@evenkeel/core";
import { changeTier, tenantLimitTable } from "@evenkeel/core/internal";
import { show, suggest } from "@evenkeel/core/kit";
import { type Account, emptyAccount, reviewStanding } from "@evenkeel/core/scheduling";
import { statement } from "../database/database.js";
import { only } from "../database/indexed.js";
import { limitColumns, limitValues } from "../tenants/limit-columns.js";
import { forgetKeys } from "./keys/key-changes.js";
import { loadTenants } from "./load/tenants.js";
import type { Workspace } from "./workspace.js";

const columns = ["tier", "multiplier", "paused", "deleted", "deleted_at", ...limitColumns(tenantLimitTable)];

const writeSettings = statement(`
  insert into evenkeel.tenants (id, ${columns}) values ($1, ${columns.map((_, index) => `$${index + 2}`)})
  on conflict (id) do update set (${columns}) = (${columns.map((column) => `excluded.${column}`)})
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

/** Leaves a row that refuses submits, with the settings of a new tenant. It keeps its tier, where its jobs may still run. */
export async function deleteTenant(workspace: Workspace, id: string): Promise<boolean> {
  if (!only(await workspace.tx.query(isKnown, [id])).known) return false;
  const { running, backlog, dueAtMs, wakeAtMs, waitsForSeat, tier, ...blank } = emptyAccount(id);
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
  forgetKeys(workspace, id);
}

async function change(workspace: Workspace, id: string, fields: Partial<Account>): Promise<void> {
  const { tx, ledger } = workspace;
  await loadTenants(workspace, [id]);
  const account = ledger.account(id);
  const isSetAgain = account.deleted && !fields.deleted;
  changeTier(ledger, account, fields.tier ?? (isSetAgain ? emptyAccount(id).tier : account.tier));
  Object.assign(account, fields);
  const { tier, multiplier, paused, deleted, deletedAtMs } = account;
  tx.send(writeSettings, [
    id,
    tier,
    multiplier,
    paused,
    deleted,
    deletedAtMs,
    ...limitValues(tenantLimitTable, account),
  ]);
  ledger.dirty.accounts.add(account);
  reviewStanding(ledger, account);
}

export function withoutUndefined<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}
