import { isOfDeletedTenant } from "../ledger/deleted-tenants.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job } from "../ledger/records.js";
import { isInStepWait } from "../trees/places.js";
import type { Cause } from "./cause.js";
import { move } from "./move.js";
import { isWaiting } from "./transitions.js";
import { intake, wait } from "./waiting.js";

/** Ends a waiting job, or flags a running one: only its worker or its lease can end that. */
export function cancelJob(ledger: Ledger, job: Job, cause: Cause = { code: "requested" }): boolean {
  const arrived = job.state === null;
  if (arrived) intake(ledger, job);
  if (isWaiting(job.state)) move(ledger, job, "cancelled", { cause });
  else if (job.state === "running" && !job.cancelRequested) {
    job.cancelRequested = true;
    ledger.trees.passDown(job, "cancel");
    ledger.dirty.jobs.add(job);
  } else return arrived;
  return true;
}

/** Reopens a failed or cancelled job. `attempt` goes on rising, so its old attempts stay fenced off. */
export function retryJob(ledger: Ledger, job: Job): boolean {
  if ((job.state !== "failed" && job.state !== "cancelled") || isOfDeletedTenant(job)) return false;
  job.failures = 0;
  job.unknownSinceMs = null;
  wait(ledger, job, ledger.nowMs, {});
  return true;
}

/** Ends a job's wait for a time. It still waits for its keys and its tenant's turn. */
export function runJobNow(ledger: Ledger, job: Job): boolean {
  if (job.state === null) intake(ledger, job);
  // A step has its own time, which the store must change first.
  if (job.state !== "scheduled" || isInStepWait(job)) return false;
  wait(ledger, job, ledger.nowMs, {});
  return true;
}
