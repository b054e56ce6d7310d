export interface Rate {
  limit: number;
  per: number;
}

/** A tenant's recent starts, oldest first, in groups that each carry the time of their latest. */
export type Starts = readonly (readonly [atMs: number, count: number])[];

// Grouping bounds the list. A start then counts for up to a 64th of the period too long, and never too short.
const groupsPerPeriod = 64;

export function withStart(starts: Starts, rate: Rate, nowMs: number): Starts {
  const recent = starts.filter(([atMs]) => atMs + rate.per > nowMs);
  const last = recent.at(-1);
  const groupOf = (atMs: number) => Math.floor((atMs * groupsPerPeriod) / rate.per);
  if (last && groupOf(last[0]) >= groupOf(nowMs)) {
    return recent.with(-1, [Math.max(last[0], nowMs), last[1] + 1]);
  }
  return [...recent, [nowMs, 1]];
}

/** When the tenant may start a job again, or null when it may now. */
export function rateResumesAtMs(starts: Starts, rate: Rate, nowMs: number): number | null {
  let counted = 0;
  for (const [atMs, count] of starts.toReversed()) {
    if (atMs + rate.per <= nowMs) break;
    counted += count;
    if (counted >= rate.limit) return atMs + rate.per;
  }
  return null;
}
