export const usageHalfLifeMs = 3_600_000;
const minDamping = 1 / 4;

export function decayedUsageMs(usageMs: number, updatedAtMs: number, nowMs: number): number {
  return nowMs > updatedAtMs ? usageMs * 2 ** ((updatedAtMs - nowMs) / usageHalfLifeMs) : usageMs;
}

/** Tier weight × multiplier × damping. Only usage beyond an allowance damps. */
export function weightOf(
  tierWeight: number,
  multiplier: number,
  usageMs: number,
  allowanceMs: number | null,
): number {
  const damping =
    allowanceMs !== null && usageMs > allowanceMs ? Math.max(minDamping, allowanceMs / usageMs) : 1;
  return tierWeight * multiplier * damping;
}
