import type { AttemptEnd } from "../../jobs/event.js";
import { isFinal, type JobState } from "../../jobs/status.js";
import { reviewStanding } from "../fairness/standing.js";
import { countInTier } from "../fairness/tier-totals.js";
import { enterKeys, leaveKeys } from "../keys/claims.js";
import { twinKey } from "../keys/job-keys.js";
import { returnPermits, takePermits } from "../keys/permits.js";
import { isOfDeletedTenant } from "../ledger/deleted-tenants.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job, Share } from "../ledger/records.js";
import { enterReady, leaveReady } from "../ledger/window.js";
import { newPlace } from "../trees/places.js";
import type { Cause } from "./cause.js";
import { isWaiting, mayMove } from "./transitions.js";

export interface Move {
  cause?: Cause | null;
  waitKey?: string | null;
  ended?: AttemptEnd;
  /** Another of the tenant's shares to move to. */
  share?: Share;
  /** The job goes back to the place that it had among its share's ready jobs, and not to their end. */
  keepsPlace?: boolean;
}

/** The only way that a job changes state, so every count, permit, cursor and event follows from here. */
export function move(ledger: Ledger, job: Job, to: JobState, how: Move = {}): void {
  const from = job.state;
  if (!mayMove(from, to)) throw new Error(`Job ${job.id} cannot go from ${from} to ${to}.`);
  // Every attempt is charged something, unless it was prefetched and never started.
  if (how.ended && job.lease?.chargedMs) ledger.activity.ended(job, how.ended.outcome);
  ledger.trees.noteMove(job, to);
  const wasInLine = job.rules !== null && (from === "ready" || from === "blocked") && leaveKeys(ledger, job);
  leave(ledger, job);
  if (how.share) job.share = how.share;
  job.state = to;
  job.cause = how.cause ?? null;
  job.waitKey = how.waitKey ?? null;
  job.finishedAtMs = isFinal(to) ? ledger.nowMs : null;
  if (to === "ready" && !how.keepsPlace) job.enqueueSeq = newPlace(job, ledger.nextSeq());
  enter(ledger, job);
  if (job.rules && (to === "ready" || to === "blocked")) enterKeys(ledger, job, wasInLine);
  ledger.dirty.jobs.add(job);
  if (!isOfDeletedTenant(job)) ledger.changes.record(job, from, to, how.ended);
  reviewStanding(ledger, job.share.account, how.share ? undefined : job.share);
}

function leave(ledger: Ledger, job: Job): void {
  count(ledger, job, -1);
  if (job.state === "ready") leaveReady(job);
  if (job.state === "running") {
    returnPermits(ledger, job);
    job.lease = null;
    job.cancelRequested = false;
  }
  const key = twinKey(job);
  if (key !== null && ledger.twins.get(key) === job) ledger.twins.delete(key);
}

function enter(ledger: Ledger, job: Job): void {
  count(ledger, job, 1);
  if (job.state === "ready") enterReady(job);
  if (job.state === "running") takePermits(ledger, job);
  const { account } = job.share;
  if (job.state === "scheduled") account.dueAtMs = Math.min(account.dueAtMs ?? Infinity, job.runAtMs);
  const key = twinKey(job);
  if (key !== null && isWaiting(job.state)) ledger.addTwin(key, job);
  else job.holdsKey = false;
}

function count(ledger: Ledger, { state, share }: Job, step: 1 | -1): void {
  ledger.touch(share);
  if (state === "running") {
    share.running += step;
    share.account.running += step;
    share.lane.running += step;
    countInTier(ledger, share.account, step);
  } else if (isWaiting(state)) {
    share.backlog += step;
    share.account.backlog += step;
    share.lane[state] += step;
  }
}
