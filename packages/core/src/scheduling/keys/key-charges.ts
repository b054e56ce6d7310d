import type { Outcome } from "../../jobs/attempt.js";
import { limits } from "../../limits.js";
import type { Report } from "../../ports/rounds.js";
import type { KeyUse } from "../ledger/key-records.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Claim, Job, Lease } from "../ledger/records.js";
import { withinMs } from "../lifecycle/safe-report.js";
import { type Demand, isOrdered, keysOf } from "./job-keys.js";
import { isGlobalKey, kindOf } from "./key-names.js";
import { claimOf, liftedTo, touchClaim, useOf } from "./key-state.js";
import { addUnits, removeUnits, spanOf, tidy } from "./rate-window.js";
import { offerOf, termsOf } from "./room.js";

// A rate limit charges units, and any other key the time that it was held. Both begin with an estimate.

const groupsOfKey = 100;
const groupsOfClaim = 16;
const maxPeriods = 4;
/** A longer gap than this, between what a worker says and what the clock does, is an outage. */
const maxLagMs = 500;

export function chargeStart(ledger: Ledger, job: Job, demand: Demand): void {
  const { lease } = job;
  if (!lease || isOrdered(demand)) return;
  const claim = claimOf(ledger.permit(demand.key), job.share.account.id);
  const use = useOf(claim.permit);
  const cost = demand.units ?? lease.estimateMs;
  // A tenant that its lane or another key holds back falls behind here. Neither credit nor debt goes beyond one keyful.
  const keyful = termsOf(use, demand).limit * (demand.units === undefined ? Math.max(cost, 1_000) : 1);
  // The clock also drifts past a tenant that only waits for a crowd to have its turn, and that one must lose nothing.
  claim.tag = liftedTo(claim, use.reached - keyful / lease.weight);
  // A clock that followed estimates would carry other tenants along, and leave this one with all of the refund.
  const settled = claim.tag - claim.provisional;
  // The jobs of a burst start in their lanes' order. A clock that followed the furthest would leave a newcomer out of it.
  const offer = demand.units === undefined ? null : offerOf(use, ledger.nowMs);
  const reached = Math.max(settled - keyful / lease.weight, Math.min(settled, offer?.level ?? Infinity));
  use.reached = Math.max(use.reached, reached);
  use.clock = Math.max(use.clock, reached);
  if (offer) offer.level += cost / Math.max(use.weight, lease.weight);
  if (isHeldByTurns(demand)) claim.provisional += cost / lease.weight;
  else drift(use, cost, lease.weight);
  claim.tag += cost / lease.weight;
  claim.isNew = false;
  count(ledger, claim, demand, ledger.nowMs, cost);
  touchClaim(ledger, claim);
}

/** Settles how long the attempt has held its keys. What is left of its estimate stays provisional, until it has `ended`. */
export function chargeHolding(ledger: Ledger, job: Job, lease: Lease, ended: boolean): void {
  const beforeMs = lease.keys?.heldMs ?? 0;
  const elapsedMs = ledger.nowMs - (job.startedAtMs ?? ledger.nowMs);
  const heldMs = Math.max(1, beforeMs, Math.min(elapsedMs, lease.slotMs + maxLagMs));
  const leftAfter = (ms: number) => Math.max(0, lease.estimateMs - ms);
  const refundMs = leftAfter(beforeMs) - (ended ? 0 : leftAfter(heldMs));
  for (const demand of keysOf(job)) {
    if (!isHeldByTurns(demand)) continue;
    const claim = claimOf(ledger.permit(demand.key), job.share.account.id);
    // A recount may have refunded it already.
    const refund = Math.min(claim.provisional, refundMs / lease.weight);
    claim.provisional -= refund;
    claim.tag += (heldMs - beforeMs) / lease.weight - refund;
    drift(useOf(claim.permit), heldMs - beforeMs, lease.weight);
    touchClaim(ledger, claim);
    lease.keys = { ...lease.keys, heldMs };
  }
}

/** Whether tenants share it by the time for which they hold it. */
function isHeldByTurns(demand: Demand): boolean {
  return demand.perMs === undefined && !isOrdered(demand) && isGlobalKey(demand.key);
}

/**
 * Takes in what a report says of the attempt's rate limits: its real units, and how long after its round it really
 * started. The API saw its call no sooner than that, so its units count from then.
 */
export function correctRates(ledger: Ledger, job: Job, lease: Lease, report: Report): void {
  if (!job.rules?.rateLimits) return;
  const startedAtMs = job.startedAtMs ?? ledger.nowMs;
  const lagMs = ledger.nowMs - report.slotMs - startedAtMs;
  const fromMs = lease.keys?.countedAtMs ?? startedAtMs;
  const isLate =
    lease.keys?.countedAtMs === undefined && report.slotMs >= 0 && lagMs > 0 && lagMs <= maxLagMs;
  const toMs = isLate ? startedAtMs + lagMs : fromMs;
  const units = keysOf(job).map((demand, index) => {
    if (demand.units === undefined) return 0;
    const before = lease.keys?.units?.[index] ?? demand.units;
    const said = report.spent?.findLast(({ key }) => key === demand.label)?.units;
    const after = said !== undefined && said >= 0 ? Math.min(said, Number.MAX_SAFE_INTEGER) : before;
    if (after === before && !isLate) return before;
    const claim = claimOf(ledger.permit(demand.key), job.share.account.id);
    const use = useOf(claim.permit);
    const hasExpired = toMs + spanOf(termsOf(use, demand).perMs ?? 0) <= ledger.nowMs;
    // What a long job has used beyond its estimate must still be made up for, so it counts from now.
    if (hasExpired) count(ledger, claim, demand, ledger.nowMs, after - before);
    else {
      removeUnits(use.window, fromMs, before);
      removeUnits(claim.window, fromMs, before);
      count(ledger, claim, demand, toMs, after);
    }
    correctTag(ledger, claim, after - before, lease.weight);
    if (after < before) claim.permit.unsettled = true;
    return after;
  });
  lease.keys = { ...lease.keys, countedAtMs: toMs, units };
  ledger.dirty.jobs.add(job);
}

/**
 * If the outcome throttles a rate limit or a concurrency key that the job has, closes it. It then returns the outcome to
 * apply instead: the job waits at the key, where it keeps its place, and not for a time of its own.
 */
export function throttle(ledger: Ledger, job: Job, outcome: Outcome): Outcome | undefined {
  if (outcome.type !== "snoozed") return undefined;
  const { throttledKey, delayMs: forMs } = outcome;
  const named = keysOf(job).filter(({ key, label }) => label === throttledKey && kindOf(key) !== "lock");
  for (const { key } of named) {
    const permit = ledger.permit(key);
    const use = useOf(permit);
    use.throttledUntilMs = Math.max(use.throttledUntilMs, ledger.nowMs + withinMs(forMs, limits.durationMs));
    permit.unsettled = true;
    ledger.dirty.permits.add(permit);
  }
  return named.length > 0 ? { type: "snoozed", delayMs: 0 } : undefined;
}

function correctTag(ledger: Ledger, claim: Claim, units: number, weight: number): void {
  const use = useOf(claim.permit);
  const change = units / weight;
  claim.tag += change;
  drift(use, units, weight);
  // A rate limit's clock has followed the estimates. Left there, it would put every newcomer behind the refunds.
  if (change < 0 && claim.weight > 0)
    use.clock = Math.max(use.clock + change, Math.min(use.clock, claim.tag));
  use.reached = Math.min(use.reached, use.clock);
  touchClaim(ledger, claim);
}

/** Without this, a stream of one-job tenants would hold the clock still and starve the backlogged. */
function drift(use: KeyUse, cost: number, weight: number): void {
  if (use.blocked > 0) use.clock += cost / (2 * Math.max(use.weight, weight));
}

function count(
  { nowMs, hasStoppedClock }: Ledger,
  claim: Claim,
  demand: Demand,
  atMs: number,
  units: number,
): void {
  const use = useOf(claim.permit);
  const { perMs } = termsOf(use, demand);
  if (perMs === undefined) return;
  if (hasStoppedClock) use.isExact = true;
  if (!use.periods.includes(perMs)) {
    use.periods = [...use.periods, perMs].sort((a, b) => a - b);
    // The shortest sets how fine the groups are, and the longest how long they are kept.
    if (use.periods.length > maxPeriods) use.periods.splice(1, 1);
  }
  const shortestMs = use.periods[0] ?? perMs;
  tidy(use.window, use.periods, groupsOfKey, nowMs);
  addUnits(use.window, atMs, units, shortestMs / groupsOfKey);
  if (!isGlobalKey(demand.key)) return;
  tidy(claim.window, use.periods, groupsOfClaim, nowMs);
  addUnits(claim.window, atMs, units, shortestMs / groupsOfClaim);
}
