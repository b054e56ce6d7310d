import { limits } from "../../limits.js";
import type { GiveWayMode, Offer } from "../../ports/giving-way.js";
import type { Job } from "../ledger/records.js";

/** How the job's attempt may be asked to give way, if at all. `losses` counts the times that it has lost its work. */
export function giveWayMode(
  { rules }: Job,
  offer: Pick<Offer, "atOnce" | "atStep">,
  losses: number,
): GiveWayMode | undefined {
  if (rules?.atMostOnce) return undefined;
  if (offer.atOnce && rules?.preemptible && losses < limits.preemptions) return "at_once";
  // Its author counts on having the key from one step to the next.
  return offer.atStep && !rules?.lock && !rules?.concurrency ? "at_step" : undefined;
}
