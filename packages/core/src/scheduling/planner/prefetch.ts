import type { Credit } from "../../ports/rounds.js";
import { isLimited } from "../fairness/standing.js";
import { keysOf } from "../keys/job-keys.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job } from "../ledger/records.js";

/**
 * Whether a ready job may be leased before a slot is free for it. Limits count leases, so a job that waited at a
 * worker would use up a key, a cap or a rate while it did nothing.
 */
export function mayPrefetch(ledger: Ledger, job: Job): boolean {
  const { rules, share } = job;
  // A prefetched job that kills its worker at once looks as if it had never started, and so counts no failure. Were
  // it prefetched again it would never fail, so a job that has ever come back without a failure needs a free slot.
  if (job.attempt > job.failures) return false;
  // For the same reason, nobody could say whether a prefetched job that runs at most once had run.
  if (rules?.atMostOnce) return false;
  if (rules?.queueingLock || keysOf(job).length > 0) return false;
  return !isLimited(ledger, share.account);
}

/** Credits for free slots go first, so that no job waits at a busy worker while another worker is idle. */
export function inSpendingOrder(credits: readonly Credit[]): Credit[] {
  return [...credits.filter(({ prefetch }) => !prefetch), ...credits.filter(({ prefetch }) => prefetch)];
}
