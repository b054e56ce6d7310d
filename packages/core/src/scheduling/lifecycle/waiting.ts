import { causeAt, keyToWaitAt } from "../keys/blocking.js";
import { type Demand, discards, twinKey } from "../keys/job-keys.js";
import { useOf } from "../keys/key-state.js";
import { isClosed } from "../keys/room.js";
import { isOfDeletedTenant } from "../ledger/deleted-tenants.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job } from "../ledger/records.js";
import { firstPlace, isInStepWait } from "../trees/places.js";
import { type Move, move } from "./move.js";
import { hold, pauseOf } from "./pauses.js";

/** Gives a submitted job its first state and its first event. */
export function intake(ledger: Ledger, job: Job): void {
  job.intakeSeq = ledger.nextSeq();
  job.holdsKey = twinKey(job) !== null;
  // A submit that was still uncommitted when its tenant was deleted.
  if (isOfDeletedTenant(job)) job.share.account.purgeThrough ??= 0;
  // A job may be submitted after its round has read the clock. With no delay, it is due all the same.
  const runAtMs = job.runAtMs <= job.createdAtMs ? Math.min(job.runAtMs, ledger.nowMs) : job.runAtMs;
  wait(ledger, job, runAtMs, { cause: { code: "delayed" } });
}

/** Makes a job wait until `runAtMs`, unless a queueing twin waits in its place. `how.cause` explains a delay. */
export function wait(ledger: Ledger, job: Job, runAtMs: number, how: Move): void {
  if (isOfDeletedTenant(job)) {
    move(ledger, job, "cancelled", { ...how, cause: { code: "requested" } });
    return;
  }
  const key = twinKey(job);
  const twin = key === null ? undefined : ledger.twins.get(key);
  if (!twin || twin === job) waitUntil(ledger, job, runAtMs, how);
  else if (isOfDeletedTenant(twin)) {
    // The tenant has been set again, and its old jobs are still being removed.
    move(ledger, twin, "cancelled", { cause: { code: "requested" } });
    waitUntil(ledger, job, runAtMs, how);
  } else if (twin.holdsKey && job.holdsKey) {
    // The later one took the key over from the earlier, which was overdue. Both run, and the earlier input goes first.
    if (twin.intakeSeq < job.intakeSeq && twin.state === "scheduled" && twin.cause?.code === "lock_held")
      waitUntil(ledger, twin, ledger.nowMs, {});
    waitUntil(ledger, job, runAtMs, how);
  } else if (twin.holdsKey || (!job.holdsKey && twin.intakeSeq > job.intakeSeq)) {
    move(ledger, job, "cancelled", { ...how, cause: { code: "superseded", jobId: twin.id } });
    if (runAtMs > Math.max(twin.runAtMs, ledger.nowMs))
      waitUntil(ledger, twin, runAtMs, { cause: how.cause });
  } else {
    const cause = twin.runAtMs > runAtMs ? twin.cause : how.cause;
    move(ledger, twin, "cancelled", { cause: { code: "superseded", jobId: job.id } });
    waitUntil(ledger, job, Math.max(runAtMs, twin.runAtMs), { ...how, cause });
  }
}

/** A replacement can put a job off, and never brings it forward. */
export function postpone(ledger: Ledger, job: Job, runAtMs: number): void {
  if (runAtMs <= Math.max(job.runAtMs, ledger.nowMs)) return;
  waitUntil(ledger, job, runAtMs, { cause: { code: "delayed" } });
}

export function promoteIfDue(ledger: Ledger, job: Job): void {
  if (job.state === "scheduled" && job.runAtMs <= ledger.nowMs)
    wait(ledger, job, job.runAtMs, { keepsPlace: isInStepWait(job) });
}

/** Blocks a job on a key, or discards it if it asked for that. */
export function turnAway(ledger: Ledger, job: Job, demand: Demand, how: Move = {}): void {
  const { key, label } = demand;
  // A pause or a throttle is no conflict with another job, so it discards nothing.
  if (!discards(job, demand) || isClosed(useOf(ledger.permit(key)), ledger.nowMs)) {
    move(ledger, job, "blocked", { ...how, waitKey: key, cause: causeAt(ledger, job, demand) });
    return;
  }
  const jobId = ledger.permit(key).holderId ?? undefined;
  const message = "Its concurrency limit was reached, and it asked to be discarded.";
  move(ledger, job, "cancelled", { ...how, cause: { code: "discarded", message, key: label, jobId } });
}

/** Lets a job that is blocked on `key` compete for a slot. It takes no permit until it starts. */
export function wake(ledger: Ledger, job: Job, key: string): boolean {
  if (job.state !== "blocked" || job.waitKey !== key) return false;
  if (pauseOf(ledger, job)?.paused) hold(ledger, job);
  else move(ledger, job, "ready", { waitKey: key, keepsPlace: job.enqueueSeq === firstPlace(job) });
  return true;
}

/** Gives a job that a pause has held the place that it would have had without it. */
export function release(ledger: Ledger, job: Job): void {
  compete(ledger, job, { keepsPlace: true });
}

function waitUntil(ledger: Ledger, job: Job, runAtMs: number, how: Move): void {
  job.runAtMs = runAtMs;
  if (runAtMs > ledger.nowMs) {
    move(ledger, job, "scheduled", {
      ...how,
      cause: { ...(how.cause ?? { code: "delayed" }), untilMs: runAtMs },
    });
    return;
  }
  // After a resume too, until all that were held are back, or this job would overtake them.
  if (pauseOf(ledger, job)) hold(ledger, job, how);
  else compete(ledger, job, how);
}

function compete(ledger: Ledger, job: Job, how: Move): void {
  // A key wakes only as many jobs as could start, so 50,000 behind one lock are never in the way of a free one.
  const demand = job.rules ? keyToWaitAt(ledger, job) : undefined;
  if (!demand) move(ledger, job, "ready", { ended: how.ended, share: how.share, keepsPlace: how.keepsPlace });
  else turnAway(ledger, job, demand, how);
}
