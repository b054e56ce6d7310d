import type { Ledger } from "../ledger/ledger.js";
import type { Job } from "../ledger/records.js";
import { worded } from "../lifecycle/cause.js";
import { cancelJob, retryJob } from "../lifecycle/requests.js";
import type { CascadeAction } from "./tree-changes.js";

/** Whether the job's children are to be cancelled. */
export function hasStopped({ state, cancelRequested }: Job): boolean {
  return cancelRequested || state === "failed" || state === "cancelled";
}

/**
 * Passes a cancel or a retry on to a child, which passes it on in its turn. False when that must wait for the child's
 * attempt to end: it has been asked to stop, and can be reopened only once it has.
 */
export function cascadeTo(ledger: Ledger, child: Job, action: CascadeAction): boolean {
  if (action === "retry") {
    if (child.cancelRequested) return false;
    retryJob(ledger, child);
  } else if (child.state === "succeeded") {
    // It may have left children that it never joined.
    ledger.trees.passDown(child, "cancel");
  } else cancelJob(ledger, child, { ...worded("parent_ended"), jobId: child.rules?.parent?.id });
  return true;
}
