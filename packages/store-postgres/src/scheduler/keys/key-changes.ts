import { EvenkeelError, type KeyRef } from "@evenkeel/core";
import { type KeyUse, nameOfKey, useOf } from "@evenkeel/core/internal";
import { unsettle } from "@evenkeel/core/scheduling";
import { statement } from "../../database/database.js";
import { loadPermits } from "../load/keys.js";
import type { Workspace } from "../workspace.js";

export type KeyChange = Partial<Pick<KeyUse, "override" | "paused">>;

/** It changes only the key's row, however many jobs wait for it. The next round wakes those that may now start. */
export async function changeKey({ tx, ledger }: Workspace, ref: KeyRef, change: KeyChange): Promise<void> {
  if (change.override && ref.kind === "lock")
    throw new EvenkeelError("invalid_input", "A lock has one holder, and no limit to set.", {
      field: "limit",
    });
  if (change.override?.perMs !== undefined && ref.kind !== "rate")
    throw new EvenkeelError("invalid_input", "Only a rate limit has a period.", { field: "per" });
  const key = nameOfKey(ref);
  await loadPermits(tx, ledger, [key]);
  const use = Object.assign(useOf(ledger.permit(key)), change);
  // A resume is an operator's word that the key may be used, so it also ends a throttle.
  if (change.paused === false) use.throttledUntilMs = 0;
  // What has started so far must count in the new period too.
  const perMs = change.override?.perMs ?? 0;
  if (perMs > (use.periods.at(-1) ?? 0)) use.periods.push(perMs);
  unsettle(ledger, key);
}

// A tenant that has been set again since its deletion may be using its keys.
const removeKeys = statement(`
  with gone as (select from evenkeel.tenants where id = $1::text and deleted and purge_through is null),
  claims as (delete from evenkeel.claims where tenant = $1::text and exists (select from gone))
  delete from evenkeel.permits where ctid = any(array(
    select permit.ctid from gone, unnest(array['limit', 'lock', 'rate']) kind cross join lateral (
      select ctid from evenkeel.permits where key > kind || $2::text || ':' and key < kind || $2::text || ';' offset 0
    ) permit
  ))
`);

/** Removes a deleted tenant's own keys and its claims on global ones, once it has no job left. */
export function forgetKeys({ tx }: Workspace, tenant: string): void {
  tx.send(removeKeys, [tenant, `:${tenant.length}:${tenant}`]);
}
