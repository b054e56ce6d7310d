import { type AttemptView, type LaneView, type ShareView, slotsHeld, sum } from "./lane-view.js";
import type { Rival, Running } from "./pool.js";

/** A share, with what its recent attempts say of it. */
export interface Contender {
  share: ShareView;
  /** If not, its jobs are taken to be as long as is usual in the lane. */
  isCostKnown: boolean;
  running: Running[];
  rival: Rival;
}

/** `usualJobMs` is null when no share's cost is known. */
export function contendersOf(lane: LaneView): { contenders: Contender[]; usualJobMs: number | null } {
  const byTenant = new Map<string, AttemptView[]>(lane.shares.map(({ tenant }) => [tenant, []]));
  for (const attempt of lane.attempts) byTenant.get(attempt.tenant)?.push(attempt);
  const measured = lane.shares.map((share) => {
    const attempts = byTenant.get(share.tenant) ?? [];
    return { share, attempts, knownMs: recentJobMs(lane, share, attempts) };
  });
  const known = measured.flatMap(({ knownMs }) => knownMs ?? []);
  const usualJobMs = known.length > 0 ? sum(known, (ms) => ms) / known.length : null;
  const seats = new Map(
    lane.shares.map(({ tier, totalCap: cap }) => [tier, cap === null ? undefined : { cap }]),
  );

  const contenders = measured.map(({ share, attempts, knownMs }) => {
    const jobMs = knownMs ?? usualJobMs ?? 1;
    const running = attempts
      .filter(({ finishedAtMs }) => finishedAtMs === null)
      .map(({ startedAtMs }) => ({ jobMs, ranMs: lane.nowMs - startedAtMs }));
    const rival = {
      weight: share.weight,
      leadMs: 0,
      jobMs,
      isExact: true,
      readyMs: share.ready * jobMs,
      recentSlots: slotsHeld(attempts, lane.sinceMs, lane.nowMs),
      mostSlots: mostSlotsOf(share, jobMs),
      seats: seats.get(share.tier),
    };
    return { share, isCostKnown: knownMs !== null, running, rival };
  });
  return { contenders, usualJobMs };
}

/** A share's moving average rests on about this many jobs, so more than that say more. */
const averagedJobs = 8;

/** For how long the share's jobs have lately kept a slot, or null if none has ended. */
function recentJobMs(
  lane: LaneView,
  { averageCostMs }: ShareView,
  attempts: readonly AttemptView[],
): number | null {
  const lengths = attempts.flatMap(({ startedAtMs, finishedAtMs }) =>
    finishedAtMs === null ? [] : finishedAtMs - startedAtMs,
  );
  if (lengths.length > averagedJobs) return Math.max(1, sum(lengths, (ms) => ms) / lengths.length);
  return averageCostMs === null ? null : averageCostMs + lane.turnaroundMs;
}

function mostSlotsOf({ paused, cap, runningElsewhere, rate, busyLanes }: ShareView, jobMs: number): number {
  const byRate = rate ? (rate.limit * jobMs) / rate.per / busyLanes : Infinity;
  return paused ? 0 : Math.min(byRate, Math.max(0, (cap ?? Infinity) - runningElsewhere));
}
