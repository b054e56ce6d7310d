import { keysOf, twinKey } from "../keys/job-keys.js";
import type { Ledger } from "./ledger.js";
import type { Account, Job, Share } from "./records.js";
import { knownReady } from "./window.js";

/** Below this, unused permits are not worth a walk over all the jobs. */
const sparePermits = 1_000;
const spareShares = 16;

/**
 * Drops what later rounds are unlikely to need, from a ledger whose changes have all been written. It keeps the
 * running jobs, and about `maxReady` of the first ready ones. `recent` has the jobs that were loaded or changed
 * since the last trim, so that this need not walk the others.
 */
export function trimLedger(ledger: Ledger, recent: readonly Job[], maxReady: number): void {
  const shares = new Set<Share>();
  for (const job of recent) {
    if (job.state === "ready") shares.add(job.share);
    // A running job meets its queueing twin again if it is retried. It is the loading of a job that finds its twin.
    else if (job.state !== "running" || job.rules?.queueingLock) drop(ledger, job);
  }
  for (const share of shares) cutWindow(ledger, share, readyAllowance(ledger, maxReady));
  if (ledger.permits.size > sparePermits + 2 * ledger.jobs.size) dropUnusedPermits(ledger);
}

/** Drops a tenant's shares in the queues where it has no jobs, once there are enough to slow each of its moves. */
export function trimIdleShares(account: Account): void {
  if (account.shares.length <= spareShares) return;
  const busy = new Set(
    account.shares.filter((share) => share.backlog + share.running > 0).map(({ lane }) => lane.queue),
  );
  account.shares = account.shares.filter((share) => {
    if (busy.has(share.lane.queue)) return true;
    share.lane.shares.splice(share.lane.shares.indexOf(share), 1);
    return false;
  });
}

/** How many ready jobs each share may keep. The planner needs two: the next, and the one that gives the share its rank. */
export function readyAllowance(ledger: Ledger, maxReady: number): number {
  return Math.max(2, Math.floor(maxReady / Math.max(1, ledger.accounts.size)));
}

function cutWindow(ledger: Ledger, share: Share, allowance: number): void {
  const keep = Math.min(allowance, knownReady(share));
  if (keep === share.window.length) return;
  for (const job of share.window.splice(keep)) drop(ledger, job);
  const last = share.window.at(-1);
  share.loadedTo = last ? { priority: last.priority, enqueueSeq: last.enqueueSeq } : null;
}

function drop(ledger: Ledger, job: Job): void {
  ledger.jobs.delete(job.id);
  const key = twinKey(job);
  if (key !== null && ledger.twins.get(key) === job) ledger.twins.delete(key);
}

function dropUnusedPermits(ledger: Ledger): void {
  const used = new Set<string>();
  for (const job of ledger.jobs.values()) for (const { key } of keysOf(job)) used.add(key);
  for (const key of ledger.permits.keys()) if (!used.has(key)) ledger.permits.delete(key);
}
