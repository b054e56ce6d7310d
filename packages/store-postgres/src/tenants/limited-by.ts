import { rateResumesAtMs, type Starts } from "@evenkeel/core/scheduling";

/** A tenant's limits in force, and its use of them. All are null before its first intake. */
export interface TenantUse {
  paused: boolean | null;
  running: number | null;
  starts: Starts | null;
  cap: number | null;
  rateLimit: number | null;
  ratePerMs: number | null;
  isTierFull: boolean | null;
}

/** `TenantUse.isTierFull`, with tenants as `t`. The list is read once for a whole statement. */
export const tierIsFull = `coalesce(t.waits_for_seat, false)
  or coalesce(t.tier, 'free') = any (array(select name from evenkeel.capped_tiers() where running >= cap))`;

/** What keeps a tenant from starting a job now, if anything. */
export function limitedBy(
  { paused, running, starts, cap, rateLimit, ratePerMs, isTierFull }: TenantUse,
  nowMs: number,
): { code: "tenant_paused" | "tenant_cap" | "tenant_rate" | "tier_cap"; untilMs?: number } | null {
  if (paused) return { code: "tenant_paused" };
  if (cap !== null && (running ?? 0) >= cap) return { code: "tenant_cap" };
  const rate = rateLimit !== null && ratePerMs !== null ? { limit: rateLimit, per: ratePerMs } : null;
  const untilMs = rate && rateResumesAtMs(starts ?? [], rate, nowMs);
  if (untilMs !== null) return { code: "tenant_rate", untilMs };
  return isTierFull ? { code: "tier_cap" } : null;
}
