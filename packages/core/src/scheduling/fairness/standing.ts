import type { Ledger } from "../ledger/ledger.js";
import type { Account, Share, Standing, TierRecord } from "../ledger/records.js";
import { rateResumesAtMs, withStart } from "./rate.js";
import { catchUp } from "./tags.js";
import { setWaitsForSeat, totalOf } from "./tier-totals.js";
import { decayedUsageMs, weightOf } from "./weight.js";

/**
 * Brings a tenant's shares in line with its settings and counts. A share that cannot run is parked: it leaves
 * its lane's order, and costs rounds nothing until this is called again, at the latest at `wakeAtMs`.
 * `changed` names the only share whose counts have changed, which spares a walk over all the others.
 */
export function reviewStanding(ledger: Ledger, account: Account, changed?: Share): void {
  if (account.waitsForSeat && !totalOf(ledger, account)) setWaitsForSeat(ledger, account, false);
  const resumesAtMs = rateResumesOf(ledger, account);
  const mayStart = !account.waitsForSeat && !isHeldBack(ledger, account, resumesAtMs);
  const weight = weightNow(ledger, account);
  const tierWeight = tierOf(ledger, account).weight;
  const { reviewed } = account;
  // Damping moves the weight a little with every charge. A lane's total weight only paces its clock, so it may lag.
  const isAsBefore =
    reviewed?.mayStart === mayStart &&
    reviewed.tierWeight === tierWeight &&
    Math.abs(reviewed.weight - weight) <= weight / 100;
  if (changed && isAsBefore) reviewShare(ledger, changed, reviewed);
  else {
    account.reviewed = { mayStart, weight, tierWeight };
    for (const share of account.shares) reviewShare(ledger, share, account.reviewed);
  }
  const isWaitingForRate = resumesAtMs !== null && account.shares.some((share) => share.ready > 0);
  setWake(ledger, account, Math.min(account.dueAtMs ?? Infinity, isWaitingForRate ? resumesAtMs : Infinity));
}

function reviewShare(ledger: Ledger, share: Share, { mayStart, weight, tierWeight }: Standing): void {
  const runnable = mayStart && share.ready > 0;
  const counted = runnable || share.running > 0 ? weight : 0;
  const reranked = runnable && share.tierWeight !== tierWeight;
  if (runnable === share.runnable && counted === share.weight && !reranked) return;
  if (runnable && !share.runnable) catchUp(share);
  share.runnable = runnable;
  share.tierWeight = tierWeight;
  countWeight(share, counted);
  ledger.touch(share);
}

/** Whether a pause, a deletion, or its own cap or rate keeps the tenant from starting a job. */
export function isHeldBack(
  ledger: Ledger,
  account: Account,
  resumesAtMs = rateResumesOf(ledger, account),
): boolean {
  return account.paused || account.deleted || resumesAtMs !== null || capRoom(ledger, account) <= 0;
}

function rateResumesOf(ledger: Ledger, account: Account): number | null {
  const rate = account.rate ?? tierOf(ledger, account).rate;
  return rate && rateResumesAtMs(account.starts, rate, ledger.nowMs);
}

export function weightNow(ledger: Ledger, account: Account): number {
  const tier = tierOf(ledger, account);
  const allowanceMs = account.usageAllowance ?? tier.usageAllowance;
  const usageMs =
    allowanceMs === null ? 0 : decayedUsageMs(account.usageMs, account.usageUpdatedAtMs, ledger.nowMs);
  return weightOf(tier.weight, account.multiplier, usageMs, allowanceMs);
}

/** How many more jobs the tenant's cap lets it run. */
export function capRoom(ledger: Ledger, account: Account): number {
  return (account.cap ?? tierOf(ledger, account).cap ?? Infinity) - account.running;
}

/** Whether a cap or a rate applies to the tenant's starts, however far it is from either. */
export function isLimited(ledger: Ledger, account: Account): boolean {
  if (totalOf(ledger, account)) return true;
  return capRoom(ledger, account) < Infinity || (account.rate ?? tierOf(ledger, account).rate) !== null;
}

export function countStart(ledger: Ledger, account: Account): void {
  const rate = account.rate ?? tierOf(ledger, account).rate;
  if (rate) account.starts = withStart(account.starts, rate, ledger.nowMs);
}

export function addUsage(ledger: Ledger, account: Account, costMs: number): void {
  account.usageMs = decayedUsageMs(account.usageMs, account.usageUpdatedAtMs, ledger.nowMs) + costMs;
  account.usageUpdatedAtMs = Math.max(account.usageUpdatedAtMs, ledger.nowMs);
}

const plainTier: TierRecord = { weight: 1, cap: null, rate: null, maxBacklog: null, usageAllowance: null };

function tierOf(ledger: Ledger, account: Account): TierRecord {
  return ledger.tiers.get(account.tier) ?? plainTier;
}

function countWeight(share: Share, weight: number): void {
  const { lane } = share;
  lane.activeShares += Math.sign(weight) - Math.sign(share.weight);
  // An empty lane sheds the rounding errors of this running sum.
  lane.totalWeight = lane.activeShares === 0 ? 0 : lane.totalWeight + weight - share.weight;
  share.weight = weight;
}

function setWake(ledger: Ledger, account: Account, atMs: number): void {
  // Overdue tenants are served in the order of wakeAtMs: one that is in that line keeps its place, and one that
  // has just been served joins its end.
  const overdueAtMs = Math.min(account.wakeAtMs ?? Infinity, ledger.nowMs);
  const wakeAtMs = atMs === Infinity ? null : atMs > ledger.nowMs ? atMs : overdueAtMs;
  if (wakeAtMs === account.wakeAtMs) return;
  account.wakeAtMs = wakeAtMs;
  ledger.dirty.accounts.add(account);
}
