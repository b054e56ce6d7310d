import type { LaneShares, ShareStatus } from "@evenkeel/core";

export interface Reading extends Omit<LaneShares, "at"> {
  atMs: number;
}

/** A lane over the window that ends at one reading. */
export interface Measurement {
  atMs: number;
  spanMs: number;
  /** Every tenant that was listed in the window. */
  tenants: Map<string, MeasuredShare>;
}

export interface MeasuredShare extends ShareStatus {
  /** Its fraction of the time served. Null while the lane has served nothing. */
  actual: number | null;
  entitled: number;
  /** The slot time that it was due and did not get. Negative when it got more. */
  shortfallMs: number;
  /** It had ready jobs and no limit at every reading, so only the scheduler decided what it got. */
  wasContending: boolean;
}

/** Running jobs are charged at heartbeats, so a shorter window would show the beat instead of the share. */
export const windowMs = 30_000;

/** The readings that the next measurement needs. After a gap, or a new database, they start afresh. */
export function withReading(readings: readonly Reading[], reading: Reading): Reading[] {
  const last = readings.at(-1);
  if (last?.atMs === reading.atMs) return [...readings];
  if (!last || reading.servedMs < last.servedMs || reading.atMs < last.atMs) return [reading];
  if (reading.atMs - last.atMs > 4 * windowMs) return [reading];
  const start = readings.findLastIndex(({ atMs }) => atMs <= reading.atMs - windowMs);
  return [...readings.slice(Math.max(0, start)), reading];
}

export function measure(readings: readonly Reading[]): Measurement {
  const [first, last] = [readings[0], readings.at(-1)];
  const tenants = new Map<string, MeasuredShare>();
  if (!first || !last) return { atMs: 0, spanMs: 0, tenants };
  const servedMs = last.servedMs - first.servedMs;
  const listings = readings.map(({ shares }) => new Map(shares.map((share) => [share.tenant, share])));

  for (const tenant of new Set(listings.flatMap((listing) => [...listing.keys()]))) {
    const series = listings.map((listing) => listing.get(tenant));
    const seen = series.filter((share) => share !== undefined);
    const [earliest, latest] = [seen[0], seen.at(-1)];
    if (!earliest || !latest) continue;
    const dues = readings.map(({ totalWeight }, i) => (series[i]?.weight ?? 0) / (totalWeight || 1));
    const ownMs = Math.max(0, latest.servedMs - earliest.servedMs);
    tenants.set(tenant, {
      ...latest,
      ...(!series.at(-1) && { ready: 0, running: 0, backlog: 0, limitedBy: null }),
      actual: servedMs > 0 ? Math.min(1, ownMs / servedMs) : null,
      entitled: servedMs > 0 ? dueMs(readings, dues) / servedMs : (dues.at(-1) ?? 0),
      shortfallMs: dueMs(readings, dues) - ownMs,
      wasContending: series.every((share) => share && share.ready > 0 && !share.limitedBy),
    });
  }
  return { atMs: last.atMs, spanMs: last.atMs - first.atMs, tenants };
}

// Entitlement moves as tenants come and go, so it is summed over the same time as the share that it is set against.
function dueMs(readings: readonly Reading[], dues: number[]): number {
  return readings.reduce((sum, { servedMs }, i) => {
    const grownMs = servedMs - (readings[i - 1]?.servedMs ?? servedMs);
    return sum + (grownMs * ((dues[i - 1] ?? 0) + (dues[i] ?? 0))) / 2;
  }, 0);
}
