/** The units that have started under a rate limit, oldest first. A group counts until a period after its last start. */
export type RateWindow = [firstMs: number, lastMs: number, units: number][];

/** Sums of fractions are not exact, so less than this is nothing. */
export const noUnits = 1e-9;

/**
 * For how long a start counts. The API behind a limit sees each call a little after its job has started, and not always
 * equally late, so two calls can be closer together than their starts were. Under a stopped clock, which `isExact`, nothing is late.
 */
export function spanOf(perMs: number, isExact = false): number {
  return isExact ? perMs : perMs + Math.min(1_000, perMs * 0.015);
}

export function unitsIn(window: RateWindow, perMs: number, nowMs: number, isExact?: boolean): number {
  const sinceMs = nowMs - spanOf(perMs, isExact);
  let sum = 0;
  for (const group of window) if (group[1] > sinceMs) sum += group[2];
  return sum;
}

/** From when the window has no more than `units`. */
export function fallsToAtMs(
  window: RateWindow,
  units: number,
  perMs: number,
  nowMs: number,
  isExact?: boolean,
): number {
  let sum = 0;
  for (const [, lastMs, added] of window.toReversed()) {
    sum += added;
    // Rounding up keeps a timer from firing a fraction too soon.
    if (sum > units + noUnits)
      return Math.max(nowMs, isExact ? lastMs + perMs : Math.ceil(lastMs + spanOf(perMs)) + 1);
  }
  return nowMs;
}

/** Starts that are less than `widthMs` apart may share a group, so they count a little too long, and never too short. */
export function addUnits(window: RateWindow, atMs: number, units: number, widthMs: number): void {
  if (units <= 0) return;
  const index = window.findLastIndex((group) => group[0] <= atMs);
  const group = window[index];
  if (group && (atMs <= group[1] || atMs - group[0] <= widthMs)) {
    group[1] = Math.max(group[1], atMs);
    group[2] += units;
  } else window.splice(index + 1, 0, [atMs, atMs, units]);
}

/** Takes back units that were added at `atMs`, unless the window has forgotten them. */
export function removeUnits(window: RateWindow, atMs: number, units: number): void {
  const index = window.findLastIndex((group) => group[0] <= atMs);
  const group = window[index];
  if (!group || group[1] < atMs) return;
  group[2] -= units;
  if (group[2] <= noUnits) window.splice(index, 1);
}

/** Forgets what none of the `periods` counts, and leaves about `groups` groups for each. They are in rising order. */
export function tidy(window: RateWindow, periods: readonly number[], groups: number, nowMs: number): void {
  const sinceMs = nowMs - spanOf(periods.at(-1) ?? 0);
  while (window[0] && window[0][1] <= sinceMs) window.shift();
  if (window.length <= 1.5 * groups * periods.length) return;
  for (let index = window.length - 1; index > 0; index--) {
    const [earlier, later] = [window[index - 1], window[index]];
    if (!earlier || !later) continue;
    const perMs = periods.find((each) => later[1] + spanOf(each) > nowMs) ?? 0;
    if (later[1] - earlier[0] <= (2 * perMs) / groups)
      window.splice(index - 1, 2, [earlier[0], later[1], earlier[2] + later[2]]);
  }
}
