import { limits } from "../../limits.js";
import type { GiveWayMode, Offer } from "../../ports/giving-way.js";
import { demandsOf } from "../keys/job-keys.js";
import type { Job } from "../ledger/records.js";

/** How the job's attempt may be asked to give way, if at all. `losses` counts the times that it has lost its work. */
export function giveWayMode(
  job: Job,
  offer: Pick<Offer, "atOnce" | "atStep">,
  losses: number,
): GiveWayMode | undefined {
  const { rules } = job;
  const demands = demandsOf(job.share.account.id, rules);
  // Giving way must not end a job. These might not get back in line: they would fail, be superseded or be discarded.
  if (rules?.atMostOnce || rules?.queueingLock || demands.some(({ whenTaken }) => whenTaken === "discard"))
    return undefined;
  if (offer.atOnce && rules?.preemptible && losses < limits.preemptions) return "at_once";
  // Its author counts on having the key from one step to the next.
  return offer.atStep && !rules?.lock && !rules?.concurrency ? "at_step" : undefined;
}
