import type { Outcome } from "../../jobs/attempt.js";
import type { AttemptEnd } from "../../jobs/event.js";
import { type Size, sizes } from "../../jobs/status.js";
import type { Credit, Report, Verdict } from "../../ports/rounds.js";
import { chargeEnded, chargeLost, chargeSoFar, elapsedMs, type Usage } from "../fairness/charges.js";
import { movingAverage, statedCostMs } from "../fairness/estimates.js";
import { countStart, reviewStanding, weightNow } from "../fairness/standing.js";
import { beginService, provisionalMsOf, settleService } from "../fairness/tags.js";
import { chargeHolding, correctRates, throttle } from "../keys/key-charges.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job, Lease } from "../ledger/records.js";
import { beginWait } from "../trees/step-waits.js";
import { move } from "./move.js";
import { safeOutcome, safeProgress, withinMs } from "./safe-report.js";
import { afterAttempt } from "./transitions.js";
import { wait } from "./waiting.js";

/** Whether a worker that is live, or that starts on demand, could take a job of this queue and size. */
export type HasWorker = (queue: string, size: Size) => boolean;

export function startAttempt(
  ledger: Ledger,
  job: Job,
  worker: Pick<Credit, "workerId" | "session" | "prefetch">,
  leaseMs: number,
): void {
  const { share } = job;
  const weight = weightNow(ledger, share.account);
  job.attempt += 1;
  job.startedAtMs = ledger.nowMs;
  job.lease = {
    workerId: worker.workerId,
    session: worker.session,
    expiresAtMs: ledger.nowMs + leaseMs,
    weight,
    estimateMs: provisionalMsOf(share, weight, job.rules?.estCostMs),
    statedCostMs: statedCostMs(share, job.rules?.estCostMs),
    chargedMs: 0,
    slotMs: 0,
    cpuMs: null,
    overdue: false,
    prefetched: worker.prefetch === true,
  };
  beginService(share, job.lease);
  share.averageWaitMs = movingAverage(share.averageWaitMs, waitedMs(ledger, job));
  countStart(ledger, share.account);
  move(ledger, job, "running");
}

/** How long the job has been due. */
export function waitedMs(ledger: Ledger, job: Job): number {
  return Math.max(0, ledger.nowMs - Math.max(job.runAtMs, job.createdAtMs));
}

/** The fence: a report counts only when job, attempt and worker match a running job, so it counts once. */
export function applyReport(ledger: Ledger, report: Report, leaseMs: number, hasWorker: HasWorker): Verdict {
  const job = ledger.jobs.get(report.jobId);
  const lease = job?.lease;
  if (!job || !lease || job.attempt !== report.attempt || lease.workerId !== report.workerId) return "stale";
  if (report.progress !== undefined) job.newProgress = safeProgress(report.progress) ?? job.newProgress;
  if (job.rules) correctRates(ledger, job, lease, report);
  if (report.outcome) {
    const outcome = throttle(ledger, job, report.outcome) ?? safeOutcome(report.outcome, job.cancelRequested);
    endAttempt(ledger, job, lease, report, outcome, hasWorker);
    return "applied";
  }
  if (lease.prefetched) noteStart(ledger, job, lease, report.slotMs);
  if (report.isStart) return "applied";
  chargeSoFar(ledger, job, lease, report);
  if (job.rules) chargeHolding(ledger, job, lease, false);
  reviewStanding(ledger, job.share.account, job.share);
  ledger.dirty.jobs.add(job);
  lease.overdue = !report.hasEnded && elapsedMs(ledger, job) >= job.timeoutMs;
  if (lease.overdue) return "timeout";
  lease.expiresAtMs = Math.max(lease.expiresAtMs, ledger.nowMs + leaseMs);
  return job.cancelRequested ? "cancelled" : "applied";
}

/** Ends the job's attempt if its lease has run out by now. */
export function expireLease(ledger: Ledger, job: Job): boolean {
  const { lease } = job;
  if (!lease || lease.expiresAtMs > ledger.nowMs) return false;
  if (lease.prefetched) {
    handBack(ledger, job);
    return true;
  }
  const outcome: Outcome = lease.overdue
    ? {
        type: "failed",
        kind: "timeout",
        name: "Timeout",
        message: "The attempt passed its timeout, and its worker never reported its end.",
      }
    : {
        type: "failed",
        kind: "lost",
        name: "LeaseExpired",
        message: "The worker stopped renewing its lease: it died, froze or lost its link.",
      };
  chargeLost(ledger, job, lease);
  moveOn(ledger, job, lease, outcome, false);
  return true;
}

/** Takes back an attempt that its worker never started. */
export function handBack(ledger: Ledger, job: Job): void {
  if (job.lease) endAttempt(ledger, job, job.lease, { slotMs: 0 }, { type: "returned" });
}

/** The timeout of a prefetched job runs from its start, so the time that it waited at its worker is taken off. */
function noteStart(ledger: Ledger, job: Job, lease: Lease, slotMs: number): void {
  job.startedAtMs = ledger.nowMs - withinMs(slotMs, elapsedMs(ledger, job));
  lease.prefetched = false;
  ledger.dirty.jobs.add(job);
}

/** A prefetched job that never started costs nothing, and waits again as if it had never left. */
function endUnstarted(ledger: Ledger, job: Job, lease: Lease): void {
  settleService(job.share, lease, 0, true);
  const ended: AttemptEnd = { outcome: "returned", slotMs: 0, cpuMs: null };
  if (job.cancelRequested) move(ledger, job, "cancelled", { cause: { code: "requested" }, ended });
  else wait(ledger, job, Math.min(job.runAtMs, ledger.nowMs), { ended, keepsPlace: true });
}

function endAttempt(
  ledger: Ledger,
  job: Job,
  lease: Lease,
  usage: Usage,
  outcome: Outcome,
  hasWorker?: HasWorker,
): void {
  if (
    lease.prefetched &&
    usage.slotMs === 0 &&
    (outcome.type === "returned" || outcome.type === "cancelled")
  ) {
    endUnstarted(ledger, job, lease);
    return;
  }
  // Read before the charge, which is never zero and cuts the worker's time to what the database's clock saw.
  const isUntouched = usage.slotMs === 0 && lease.chargedMs === 0;
  chargeEnded(ledger, job, lease, usage, outcome.type !== "returned" && outcome.type !== "unknown_handler");
  moveOn(ledger, job, lease, outcome, isUntouched, hasWorker);
}

/** Takes a job whose attempt has been charged to the state that its outcome leads to. */
function moveOn(
  ledger: Ledger,
  job: Job,
  lease: Lease,
  outcome: Outcome,
  isUntouched: boolean,
  hasWorker?: HasWorker,
): void {
  const { share } = job;
  const next = afterAttempt(job, outcome, ledger.nowMs, ledger.random(), isUntouched);
  const how = outcome.type === "failed" ? outcome.kind : outcome.type;
  const gaveWay = outcome.type === "returned" && outcome.preempted === true;
  const ended: AttemptEnd = {
    outcome: gaveWay ? "preempted" : how,
    slotMs: lease.slotMs,
    cpuMs: lease.cpuMs,
  };
  job.unknownSinceMs = outcome.type === "unknown_handler" ? (job.unknownSinceMs ?? ledger.nowMs) : null;
  if (outcome.type === "succeeded") job.newOutput = outcome.output;
  if (outcome.type === "failed") {
    const { kind, name, message, stack } = outcome;
    job.failures += 1;
    job.newError = {
      attempt: job.attempt,
      atMs: ledger.nowMs,
      kind,
      name,
      message,
      stack,
      workerId: lease.workerId,
    };
  }
  if (next.to !== "waiting") {
    move(ledger, job, next.to, { cause: next.cause, ended });
    return;
  }
  if (gaveWay) {
    // As after a wait that is over at once, it is at the front, and no twin or discard can end it on its way back.
    beginWait(ledger, job, [{ kind: "sleep", name: "", untilMs: ledger.nowMs }], ended);
    return;
  }
  if (outcome.type === "waiting") {
    beginWait(ledger, job, outcome.waits, ended);
    return;
  }
  const { queue, size } = share.lane;
  const larger = how === "oom" ? sizes.slice(sizes.indexOf(size) + 1) : [];
  const served = larger.find((candidate) => hasWorker?.(queue, candidate));
  const moved = served && ledger.share(share.account, queue, served);
  wait(ledger, job, ledger.nowMs + next.delayMs, { cause: next.cause, ended, share: moved });
}
