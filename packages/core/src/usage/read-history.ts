import { formatDuration } from "../checks/duration.js";
import { type checkHistoryQuery, checkRange } from "../checks/usage.js";
import { EvenkeelError } from "../errors.js";
import { limits } from "../limits.js";
import type { StorePoint, UsageStore } from "../ports/usage.js";
import { type History, type HistoryPoint, holds } from "./history.js";
import { ceilTo, floorTo, hourMs, minuteMs } from "./time-zone.js";
import { waitPercentileMs } from "./waits.js";

const usualSteps = 200;
const roundStepsMs = [1, 2, 5, 10, 30, 60, 180, 360, 720, 1_440, 10_080, 43_200].map((n) => n * minuteMs);

export async function readHistory(
  store: UsageStore,
  query: ReturnType<typeof checkHistoryQuery>,
): Promise<History> {
  const endMs = query.toMs ?? Math.floor(await store.nowMs()) + 1;
  const startMs = query.fromMs ?? endMs - hourMs;
  checkRange(startMs, endMs);
  const { top = 10 } = query;
  const stepMs = stepOf(endMs - startMs, query.stepMs, query.by ? top : 1);
  const [fromMs, toMs] = [floorTo(startMs, stepMs), ceilTo(endMs, stepMs)];
  const points = await store.history({ ...query, fromMs, toMs, stepMs, top });
  const from = new Date(fromMs);
  const totals = totalsOf(points).map((total) => summarize({ ...total, at: from, stepMs: toMs - fromMs }));
  return { from, to: new Date(toMs), stepMs, points: points.map(summarize), totals };
}

function stepOf(rangeMs: number, stepMs: number | undefined, series: number): number {
  const roundStepMs = (steps: number) => roundStepsMs.find((ms) => rangeMs <= ms * steps) ?? rangeMs;
  if (stepMs === undefined) return roundStepMs(usualSteps);
  const maxSteps = Math.min(limits.historySteps, Math.floor(limits.historyPoints / series));
  if (rangeMs <= stepMs * maxSteps) return stepMs;
  const message = `A step of ${formatDuration(stepMs)} cuts this range into more than ${maxSteps} steps. Use a step of ${formatDuration(roundStepMs(maxSteps))}, or bring from and to closer.`;
  throw new EvenkeelError("invalid_input", message, { field: "step" });
}

function totalsOf(points: readonly StorePoint[]): StorePoint[] {
  const totals = new Map<string, StorePoint>();
  for (const point of points) {
    const series = point.tenant ?? `${point.size} ${point.queue}`;
    const total = totals.get(series);
    if (total) addTo(total, point);
    else totals.set(series, { ...point, heldMs: { ...point.heldMs }, waits: [...point.waits] });
  }
  return [...totals.values()].sort((a, b) => b.slotMs - a.slotMs || b.backlog - a.backlog);
}

function addTo(total: StorePoint, point: StorePoint): void {
  for (const peak of ["backlog", "running"] as const) total[peak] = Math.max(total[peak], point[peak]);
  for (const sum of ["started", "finished", "failed", "slotMs", "entitledMs"] as const)
    total[sum] += point[sum];
  for (const hold of holds) total.heldMs[hold] += point.heldMs[hold];
  for (const [bucket, count] of point.waits.entries())
    total.waits[bucket] = (total.waits[bucket] ?? 0) + count;
}

function summarize({ waits, ...point }: StorePoint): HistoryPoint {
  // On a tie the later cause wins: a lock's line does not move while its first job is paused or has no worker.
  const longest = holds.reduce((a, b) => (point.heldMs[b] >= point.heldMs[a] ? b : a));
  return {
    ...point,
    slotMs: Math.round(point.slotMs * 1_000) / 1_000,
    entitledMs: Math.round(point.entitledMs * 1_000) / 1_000,
    waitP50Ms: waitPercentileMs(waits, 0.5),
    waitP95Ms: waitPercentileMs(waits, 0.95),
    heldBy: point.heldMs[longest] > 0 ? longest : null,
  };
}
