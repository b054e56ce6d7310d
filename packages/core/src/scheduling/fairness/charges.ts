import type { AttemptUsage } from "../../jobs/attempt.js";
import { microseconds } from "../ledger/activity.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job, Lease } from "../ledger/records.js";
import { withinMs } from "../lifecycle/safe-report.js";
import { learnEstimate, movingAverage } from "./estimates.js";
import { addUsage } from "./standing.js";
import { settleService } from "./tags.js";
import { chargeInTier } from "./tier-totals.js";

// An attempt is charged twice over. Its cost goes to the job and to its tenant's usage, which people bill by. Its
// tenant's tag pays for all the time that the slot was taken: from the round that gave it to the round that heard of
// the end. For a job that returns at once, that turnaround is nearly all of it.

export type Usage = Pick<AttemptUsage, "slotMs" | "cpuMs">;

// No machine gives one job more cores than this, so a larger claim is a worker's mistake.
const maxCores = 1_024;

/** A longer gap than this is an outage, and is no tenant's doing. */
export const maxTurnaroundMs = 500;

/** Charges what a running attempt has used so far. */
export function chargeSoFar(ledger: Ledger, job: Job, lease: Lease, usage: Usage): void {
  const costMs = bill(ledger, job, lease, usage);
  settle(ledger, job, lease, costMs, false, costMs);
}

/** Charges an attempt whose worker has reported its end. One that never `ran` says nothing of the share's next jobs. */
export function chargeEnded(ledger: Ledger, job: Job, lease: Lease, usage: Usage, ran: boolean): void {
  const { share, rules } = job;
  const costMs = bill(ledger, job, lease, usage);
  // A prefetched job keeps no slot while it waits, and the next one takes its slot without a turnaround.
  const paysTurnaround = !lease.prefetched && !paysForCpuAlone(ledger, lease);
  let turnaroundMs = paysTurnaround ? Math.max(0, elapsedMs(ledger, job) - costMs) : 0;
  if (turnaroundMs > maxTurnaroundMs) turnaroundMs = share.lane.averageTurnaroundMs ?? 0;
  settle(ledger, job, lease, costMs, true, costMs + turnaroundMs);
  if (!ran) return;
  share.averageCostMs = movingAverage(share.averageCostMs, costMs);
  share.lane.averageTurnaroundMs = movingAverage(share.lane.averageTurnaroundMs, turnaroundMs);
  if (rules?.estCostMs !== undefined) learnEstimate(share, rules.estCostMs, costMs);
}

/** Nobody saw the end, so the estimate stands: killing workers is not free. The tag takes it as far as it is trusted. */
export function chargeLost(ledger: Ledger, job: Job, lease: Lease): void {
  const { share } = job;
  const keptMs = Math.max(lease.chargedMs, Math.min(lease.estimateMs, elapsedMs(ledger, job)), 1);
  const costMs = bill(ledger, job, lease, { slotMs: lease.statedCostMs ?? lease.estimateMs });
  settle(ledger, job, lease, costMs, true, paysForCpuAlone(ledger, lease) ? costMs : keptMs);
  share.averageCostMs = movingAverage(share.averageCostMs, costMs);
}

export function elapsedMs(ledger: Ledger, job: Job): number {
  return Math.max(0, ledger.nowMs - (job.startedAtMs ?? ledger.nowMs));
}

/** Adds what is new in `usage` to the job's cost and its tenant's usage. Returns the attempt's cost so far. */
function bill(ledger: Ledger, job: Job, lease: Lease, usage: Usage): number {
  const seenMs = elapsedMs(ledger, job);
  const cpuBeforeMs = lease.cpuMs ?? 0;
  const slotBeforeMs = lease.slotMs;
  lease.slotMs = Math.max(lease.slotMs, withinMs(usage.slotMs, seenMs));
  if (usage.cpuMs !== undefined)
    lease.cpuMs = Math.max(cpuBeforeMs, withinMs(usage.cpuMs, (seenMs + 1) * maxCores));
  const slotMs = paysForCpuAlone(ledger, lease) ? 0 : lease.slotMs;
  const costMs = Math.max(lease.chargedMs, slotMs, lease.cpuMs ?? 0, 1);
  // In whole microseconds, so that the job's totals and the usage ledger's agree to the last digit.
  const costUs = microseconds(costMs - lease.chargedMs);
  const cpuUs = microseconds((lease.cpuMs ?? 0) - cpuBeforeMs);
  job.costMs = (microseconds(job.costMs) + costUs) / 1_000;
  job.cpuMs = (microseconds(job.cpuMs) + cpuUs) / 1_000;
  if (lease.chargedMs === 0) ledger.activity.started(job);
  ledger.activity.charged(job, microseconds(lease.slotMs - slotBeforeMs), cpuUs, costUs);
  addUsage(ledger, job.share.account, costMs - lease.chargedMs);
  ledger.touch(job.share);
  return costMs;
}

function paysForCpuAlone(ledger: Ledger, lease: Lease): boolean {
  return ledger.meter === "cpu" && lease.cpuMs !== null;
}

function settle(
  ledger: Ledger,
  { share }: Job,
  lease: Lease,
  costMs: number,
  ended: boolean,
  keptMs: number,
): void {
  chargeInTier(ledger, share.account, keptMs - lease.chargedMs, lease.weight);
  settleService(share, lease, costMs, ended, keptMs);
}
