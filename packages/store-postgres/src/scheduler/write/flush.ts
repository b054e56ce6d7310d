import { noteLineChanges } from "@evenkeel/core/internal";
import type { Job } from "@evenkeel/core/scheduling";
import type { OpenTransaction } from "../../database/database.js";
import { releaseQueueingKeys } from "../keys/queueing.js";
import { storedAsRunnable } from "../load/tenants.js";
import { noteStored, notesOf } from "../stored-job.js";
import type { Workspace } from "../workspace.js";
import { submitFailureJobs } from "./failure-jobs.js";
import { insertJobs, updateJobs } from "./jobs.js";
import { writeLines } from "./lines.js";
import { writeShares } from "./shares.js";
import { writeAdvanced, writeArrived } from "./usual-steps.js";

/** Sends the changed jobs, lines and shares. It may come early, for a statement that reads them. */
export function flush(workspace: Workspace): void {
  const { shares } = workspace.ledger.dirty;
  flushJobs(workspace);
  writeShares(workspace.tx, shares, workspace.ledger.nowMs);
  for (const share of shares) {
    workspace.hasNewlyRunnable ||= share.runnable && !storedAsRunnable.has(share);
    storedAsRunnable[share.runnable ? "add" : "delete"](share);
  }
  shares.clear();
}

export function flushJobs(workspace: Workspace): void {
  const { tx, ledger, recent, journal } = workspace;
  if (ledger.dirty.jobs.size === 0) return;
  const jobs = [...ledger.dirty.jobs];
  const lines = noteLineChanges(ledger, jobs, (job) => notesOf(job).storedPlaces);
  journal?.flushes.push(
    jobs.map((job) => ({ ...job, lease: job.lease && { ...job.lease }, addresses: undefined })),
  );
  writeJobs(tx, jobs);
  submitFailureJobs(workspace, jobs);
  releaseQueueingKeys(
    tx,
    jobs.filter((job) => job.rules?.queueingLock && notesOf(job).storedHoldsKey && !job.holdsKey),
  );
  writeLines(tx, lines);
  for (const job of jobs) {
    noteStored(job);
    recent.push(job);
  }
  ledger.dirty.jobs.clear();
}

/** Writes each job with the cheapest statement that covers its change. */
export function writeJobs(tx: OpenTransaction, jobs: readonly Job[]): void {
  const steps: Record<ReturnType<typeof stepOf>, Job[]> = {
    arrived: [],
    inserted: [],
    started: [],
    succeeded: [],
    updated: [],
  };
  for (const job of jobs) steps[stepOf(job)].push(job);
  writeAdvanced(tx, steps.started, steps.succeeded);
  writeArrived(tx, steps.arrived);
  insertJobs(tx, steps.inserted);
  updateJobs(tx, steps.updated);
  for (const job of steps.updated) notesOf(job).addresses = undefined;
}

function stepOf(job: Job) {
  const { storedState, storedEventSeq, storedEnqueueSeq } = notesOf(job);
  const steps = job.newProgress === undefined && job.cause === null ? job.eventSeq - storedEventSeq : 0;
  if (storedState === null) {
    const isPlain = job.waitKey === null && !job.holdsKey && steps === (job.state === "running" ? 2 : 1);
    return isPlain && (job.state === "ready" || job.state === "running") ? "arrived" : "inserted";
  }
  if (steps !== 1 || job.enqueueSeq !== storedEnqueueSeq) return "updated";
  if (storedState === "ready" && job.state === "running") return "started";
  return storedState === "running" && job.state === "succeeded" ? "succeeded" : "updated";
}
