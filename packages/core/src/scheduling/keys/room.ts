import type { KeyUse, Offer, Terms } from "../ledger/key-records.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job, Permit } from "../ledger/records.js";
import type { Demand } from "./job-keys.js";
import { claimOf, laneName, turnOf, useOf } from "./key-state.js";
import { fallsToAtMs, noUnits, spanOf, unitsIn } from "./rate-window.js";

/** Each job is judged by the limit that it gives, unless the key has an override. */
export function termsOf({ override }: KeyUse, given: Terms): Terms {
  return override ? { limit: override.limit, perMs: override.perMs ?? given.perMs } : given;
}

export function isClosed({ paused, throttledUntilMs }: KeyUse, nowMs: number): boolean {
  return paused || throttledUntilMs > nowMs;
}

export function usedOf(permit: Permit, { perMs }: Terms, nowMs: number): number {
  const { window, isExact } = useOf(permit);
  return perMs === undefined ? permit.held : unitsIn(window, perMs, nowMs, isExact);
}

export function roomOf(permit: Permit, given: Terms, nowMs: number): number {
  const terms = termsOf(useOf(permit), given);
  return terms.limit - usedOf(permit, terms, nowMs);
}

/** An override can be less than a job's units. Such a job needs the whole key, or it would never start. */
export function neededOf(use: KeyUse, demand: Demand): number {
  return Math.min(demand.units ?? 1, termsOf(use, demand).limit) - noUnits;
}

/** Whether a start now would be within the limit. */
export function hasRoom(permit: Permit, demand: Demand, nowMs: number): boolean {
  const use = useOf(permit);
  return !isClosed(use, nowMs) && neededOf(use, demand) <= roomOf(permit, demand, nowMs);
}

/** When time alone will have made room for the demand and for `beside` more units. */
export function opensAtMs(use: KeyUse, demand: Demand, nowMs: number, beside = 0): number {
  const { limit, perMs } = termsOf(use, demand);
  const left = Math.max(0, limit - neededOf(use, demand) - beside);
  const atMs = perMs === undefined ? nowMs : fallsToAtMs(use.window, left, perMs, nowMs, use.isExact);
  return Math.max(atMs, use.throttledUntilMs);
}

export function offerOf({ offer }: KeyUse, nowMs: number): Offer | null {
  return offer && offer.untilMs > nowMs ? offer : null;
}

/**
 * The turn up to which a job may take room that is on offer. Whoever came first to a rate limit may have been offered all
 * of it, so there it is no later than the turn that all waiting tenants would reach, were the room shared out anew.
 */
export function horizonOf(permit: Permit, terms: Terms, nowMs: number): number {
  const use = useOf(permit);
  const offer = offerOf(use, nowMs);
  if (!offer || terms.perMs === undefined || use.weight <= 0) return offer?.horizon ?? -Infinity;
  return Math.min(offer.horizon, offer.level + roomOf(permit, terms, nowMs) / use.weight);
}

/** "limit": the key has no room. "offer": its room has gone to jobs with an earlier turn. "own": or to the share's own. */
export type Obstacle = "limit" | "offer" | "own";

/** What keeps a job from becoming ready, as far as one of its keys goes. `promised` is room that is not on offer. */
export function obstacleTo(ledger: Ledger, job: Job, demand: Demand, promised = 0): Obstacle | undefined {
  const permit = ledger.permit(demand.key);
  const use = useOf(permit);
  if (isClosed(use, ledger.nowMs)) return "limit";
  const isKeeper = use.kept?.jobId === job.id;
  const kept = isKeeper ? 0 : (use.kept?.units ?? 0);
  const spare = roomOf(permit, demand, ledger.nowMs) - kept - neededOf(use, demand);
  if (spare < 0) return "limit";
  if (isKeeper) return undefined;
  const claim = claimOf(permit, job.share.account.id);
  const own = claim.ready[laneName(job.share.lane)];
  // It would start before those of its share's jobs that are ready, so it takes their room.
  if (own && job.priority < own.priority && own.urgentUnits <= spare) return undefined;
  const offer = offerOf(use, ledger.nowMs);
  if (promised > spare) return "offer";
  const isFirstJob = claim.isNew && !own && demand.perMs !== undefined && turnOf(claim) <= use.clock;
  if (offer && offer.units > spare && !isFirstJob && turnOf(claim) >= horizonOf(permit, demand, ledger.nowMs))
    return "offer";
  return own && own.units > spare ? "own" : undefined;
}

/** Whether a job that was woken has since lost its part of a rate limit to tenants with an earlier turn. */
export function isDisplaced(ledger: Ledger, job: Job, demand: Demand): boolean {
  const permit = ledger.permit(demand.key);
  const offer = demand.perMs === undefined ? null : offerOf(useOf(permit), ledger.nowMs);
  if (!offer || offer.units <= Math.max(demand.units ?? 1, roomOf(permit, demand, ledger.nowMs)) + noUnits)
    return false;
  const { isNew, tag } = claimOf(permit, job.share.account.id);
  return !isNew && tag > horizonOf(permit, demand, ledger.nowMs) + noUnits;
}

/** Whether more of its jobs are ready than could start. Time can only make that untrue. */
export function isShort(permit: Permit, nowMs: number): boolean {
  const use = useOf(permit);
  if (use.ready === 0 || !use.terms) return false;
  return isClosed(use, nowMs) || use.readyUnits > roomOf(permit, use.terms, nowMs) + noUnits;
}

/** Whether it is worth reading the key's lines now. A rate limit's are read to find out when it opens. */
export function mayWake(permit: Permit, nowMs: number): boolean {
  const use = useOf(permit);
  if (use.blocked === 0 || isClosed(use, nowMs)) return false;
  return permit.held < (use.override?.limit ?? use.highestLimit);
}

function emptiesAtMs({ window, periods, isExact }: KeyUse): number {
  const last = window.at(-1);
  return last ? Math.ceil(last[1] + spanOf(periods.at(-1) ?? 0, isExact)) : 0;
}

/** Whether the key has nothing to remember. */
export function isIdle(permit: Permit, nowMs: number): boolean {
  const use = useOf(permit);
  if (permit.held + use.blocked + use.ready > 0 || use.override || use.kept) return false;
  return !isClosed(use, nowMs) && emptiesAtMs(use) <= nowMs;
}

/** Call it before the key is written. `unsettled` ends with the transaction, and the next may write the key without a pass. */
export function notePassOwed(permit: Permit): void {
  useOf(permit).isOwedPass ||= permit.unsettled;
}

/** A key that nothing is known to wake is still looked at after so long, so a wake-up that was lost costs only time. */
const backstopMs = 30_000;

/** When a round must next look at the key: to wake its jobs, or to forget it. Null is never. */
export function nextTurnAtMs(permit: Permit, nowMs: number): number | null {
  const use = useOf(permit);
  const isOwedPass = permit.unsettled || use.isOwedPass;
  if (use.kept && isOwedPass) return nowMs;
  if (use.paused) return null;
  if (use.throttledUntilMs > nowMs) return use.throttledUntilMs;
  if (use.blocked === 0) return use.ready === 0 && emptiesAtMs(use) > nowMs ? emptiesAtMs(use) : null;
  if (!mayWake(permit, nowMs)) return null;
  if (isOwedPass) return nowMs;
  const atMs = Math.min(use.opensAtMs ?? Infinity, use.offer?.untilMs ?? Infinity);
  if (atMs < Infinity) return atMs;
  // The next move of a holder or of a ready job unsettles the key.
  return permit.held + use.ready > 0 ? null : nowMs + backstopMs;
}
