import type { Credit } from "../../ports/rounds.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job, Permit } from "../ledger/records.js";
import { lanesFor } from "../planner/lanes.js";
import { kindOf } from "./key-names.js";
import { useOf } from "./key-state.js";
import { unsettle } from "./permits.js";
import { offerOf } from "./room.js";

// Time in which a lock or a concurrency key stands unused is lost, so its offer ends as soon as a slot stands idle too.
// A rate limit's units keep, so it gives the tenant whose turn it is a little longer.

/** Whether the key belongs in `keysOnOffer`. */
export function isOnOffer(permit: Permit, nowMs: number): boolean {
  const use = useOf(permit);
  return use.blocked > 0 && offerOf(use, nowMs) !== null && kindOf(permit.key) !== "rate";
}

/** The keys whose offers end with this plan: all, if it has left a slot idle in a lane that has blocked jobs. */
export function keysToPassOn(ledger: Ledger, credits: readonly Credit[], started: readonly Job[]): string[] {
  const left = new Map<string | undefined, number>();
  const offers = credits.filter(({ prefetch }) => !prefetch);
  for (const { workerId, count } of offers) left.set(workerId, (left.get(workerId) ?? 0) + count);
  for (const { lease } of started) left.set(lease?.workerId, (left.get(lease?.workerId) ?? 0) - 1);
  const isIdle = (credit: Credit) =>
    (left.get(credit.workerId) ?? 0) > 0 && lanesFor(ledger, credit).some((lane) => lane.blocked > 0);
  return offers.some(isIdle) ? [...ledger.keysOnOffer] : [];
}

export function withdrawOffer(ledger: Ledger, key: string): void {
  const use = useOf(ledger.permit(key));
  if (use.offer) unsettle(ledger, key);
  use.offer = null;
}
