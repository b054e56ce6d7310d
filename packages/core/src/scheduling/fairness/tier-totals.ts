import type { Ledger } from "../ledger/ledger.js";
import type { Account, TierTotal } from "../ledger/records.js";

export function totalOf({ tierTotals }: Ledger, account: Account): TierTotal | undefined {
  return tierTotals.size === 0 ? undefined : tierTotals.get(account.tier);
}

export function countInTier(ledger: Ledger, account: Account, running: number): void {
  const total = totalOf(ledger, account);
  if (!total) return;
  total.running += running;
  ledger.dirty.tierTotals.add(total);
}

/** Adds settled service to the tag that orders the tenant within its tier. */
export function chargeInTier(ledger: Ledger, account: Account, keptMs: number, weight: number): void {
  const total = totalOf(ledger, account);
  if (!total) return;
  account.tierTag = (account.tierTag ?? 0) + keptMs / weight;
  // As in a lane, the clock creeps ahead, or a stream of new tenants would starve those with a backlog.
  const rivals = total.waiting + total.running + 1;
  total.clock += keptMs / (2 * rivals * Math.max(weight, ledger.tiers.get(account.tier)?.weight ?? 1));
  ledger.dirty.tierTotals.add(total);
}

/** Puts the tenant in its tier's line, or takes it out. The caller reviews its standing. */
export function setWaitsForSeat(ledger: Ledger, account: Account, waits: boolean): void {
  if (waits === (account.waitsForSeat ?? false)) return;
  account.waitsForSeat = waits;
  ledger.dirty.accounts.add(account);
  const total = totalOf(ledger, account);
  if (!total) return;
  total.waiting = Math.max(0, total.waiting + (waits ? 1 : -1));
  ledger.dirty.tierTotals.add(total);
}

/** The tenant's running jobs go with it, and its place in the old tier does not. The caller reviews its standing. */
export function changeTier(ledger: Ledger, account: Account, tier: string): void {
  if (tier === account.tier) return;
  setWaitsForSeat(ledger, account, false);
  countInTier(ledger, account, -account.running);
  account.tier = tier;
  account.tierTag = 0;
  countInTier(ledger, account, account.running);
}
