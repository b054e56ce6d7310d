import type { Share } from "../ledger/records.js";

const defaultEstimateMs = 1_000;
const averagingFactor = 0.2;
/** An estimate is raised by at most so many times the recent cost of the jobs that had one. */
const maxRaise = 8;

export function movingAverage(average: number | null | undefined, sample: number): number {
  return average === null || average === undefined ? sample : average + averagingFactor * (sample - average);
}

/** What a job is taken to cost when nobody sees its end. */
export function statedCostMs(share: Share, estCostMs?: number): number {
  return Math.max(1, estCostMs ?? share.averageCostMs ?? defaultEstimateMs);
}

/** For how long the share's next job is likely to keep a slot from others. */
export function estimateMsOf(share: Share, estCostMs?: number): number {
  const costMs = estCostMs === undefined ? statedCostMs(share) : trustedMs(share, Math.max(1, estCostMs));
  return costMs + (share.lane.averageTurnaroundMs ?? 0);
}

/** Learns from an attempt whose end was seen. */
export function learnEstimate(share: Share, estCostMs: number, costMs: number): void {
  share.averageEstimateMs = movingAverage(share.averageEstimateMs, Math.max(1, estCostMs));
  share.averageEstimatedCostMs = movingAverage(share.averageEstimatedCostMs, costMs);
}

/** An estimate is trusted as far as the share's recent ones have been right. */
function trustedMs({ averageEstimateMs, averageEstimatedCostMs }: Share, estCostMs: number): number {
  if (!averageEstimateMs || !averageEstimatedCostMs) return estCostMs;
  const scaledMs = (estCostMs * averageEstimatedCostMs) / averageEstimateMs;
  // That jobs of 1 ms were said to take a tenth of that is no reason to think that an hour's job will take ten.
  return Math.max(1, Math.min(scaledMs, estCostMs + maxRaise * averageEstimatedCostMs));
}
