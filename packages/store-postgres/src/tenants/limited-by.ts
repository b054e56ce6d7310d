import { rateResumesAtMs, type Starts } from "@evenkeel/core/scheduling";

/** A tenant's limits in force, and its use of them. All are null before its first intake. */
export interface TenantUse {
  paused: boolean | null;
  running: number | null;
  starts: Starts | null;
  cap: number | null;
  rateLimit: number | null;
  ratePerMs: number | null;
}

/** What keeps a tenant from starting a job now, if anything. */
export function limitedBy(
  { paused, running, starts, cap, rateLimit, ratePerMs }: TenantUse,
  nowMs: number,
): { code: "tenant_paused" | "tenant_cap" | "tenant_rate"; untilMs?: number } | null {
  if (paused) return { code: "tenant_paused" };
  if (cap !== null && (running ?? 0) >= cap) return { code: "tenant_cap" };
  if (rateLimit === null || ratePerMs === null) return null;
  const untilMs = rateResumesAtMs(starts ?? [], { limit: rateLimit, per: ratePerMs }, nowMs);
  return untilMs === null ? null : { code: "tenant_rate", untilMs };
}
