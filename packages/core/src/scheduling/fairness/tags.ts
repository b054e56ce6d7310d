import type { Lease, Rank, Share } from "../ledger/records.js";
import { estimateMsOf } from "./estimates.js";

/** Service per unit of weight, in whole picoseconds: sums of these stay exact however old a lane grows. */
export function service(costMs: number, weight: number): bigint {
  return BigInt(Math.ceil((costMs * 1e9) / weight));
}

/** The lowest tag goes first, then the higher tier, then the older job. */
export function compareRanks(a: Rank, b: Rank): number {
  if (a.tag !== b.tag) return a.tag < b.tag ? -1 : 1;
  return b.tierWeight - a.tierWeight || a.headSeq - b.headSeq;
}

/**
 * The provisional charge for a start: its estimate, and at least enough to take the share past the clock. Else a
 * share just behind the clock that estimates next to nothing would keep every newcomer waiting until its first bill.
 */
export function provisionalMsOf(share: Share, weight: number, estCostMs?: number): number {
  const behindMs = (Number(share.lane.virtualNow - share.tag) * weight) / 1e9;
  return Math.max(estimateMsOf(share, estCostMs), behindMs + 1);
}

/** Idle time earns no credit, and a debt is remembered. */
export function catchUp(share: Share): void {
  const floor = share.lane.virtualNow + share.provisional;
  if (share.tag < floor) share.tag = floor;
}

/** The clock follows settled service alone, or a tenant could bank the refunds of its own over-estimates. */
export function beginService(share: Share, lease: Lease): void {
  const settled = share.tag - share.provisional;
  if (settled > share.lane.virtualNow) share.lane.virtualNow = settled;
  const provisional = provisionalOf(lease);
  share.provisional += provisional;
  share.tag += provisional;
}

/**
 * Settles an attempt's cost so far. What is left of its estimate stays provisional, until it has `ended`. Then the
 * tag pays for `keptMs`, which is all the time that the attempt kept from others.
 */
export function settleService(
  share: Share,
  lease: Lease,
  costMs: number,
  ended: boolean,
  keptMs = costMs,
): void {
  const addedMs = costMs - lease.chargedMs;
  const addedKeptMs = keptMs - lease.chargedMs;
  const settled = service(keptMs, lease.weight) - service(lease.chargedMs, lease.weight);
  const before = provisionalOf(lease);
  lease.chargedMs = costMs;
  const refund = ended ? before : before - provisionalOf(lease);
  share.provisional -= refund;
  share.tag += settled - refund;
  share.servedMs += addedMs;
  const { lane } = share;
  lane.servedMs += addedMs;
  // Without this drift, a stream of one-job tenants would hold the clock still and starve the backlogged.
  lane.virtualNow += service(addedKeptMs, 2 * Math.max(lane.totalWeight, share.weight));
}

/** What is left of an attempt's estimate, in service. */
export function provisionalOf(lease: Lease): bigint {
  return service(Math.max(0, lease.estimateMs - lease.chargedMs), lease.weight);
}
