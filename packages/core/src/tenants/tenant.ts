import type { Duration } from "../checks/duration.js";

/** Limits on one tenant. On a tenant, null means "as its tier"; on a tier, "no limit". */
export interface TenantLimits<Time extends Duration = number> {
  /** Running jobs, over all lanes. */
  cap: number | null;
  /** Starts in any period of length `per`. */
  rate: { limit: number; per: Time } | null;
  /** Jobs that wait: scheduled, ready or blocked. */
  maxBacklog: number | null;
  /** Recent usage beyond this lowers the tenant's weight, to a quarter at the least. */
  usageAllowance: Time | null;
}

export interface TenantSettings<Time extends Duration = number> extends TenantLimits<Time> {
  tier: string;
  multiplier: number;
  paused: boolean;
}

/** Durations are in milliseconds. */
export interface Tenant extends TenantSettings {
  id: string;
  /** The limits in force: the tenant's own, else its tier's. */
  effective: TenantLimits;
  /** Tier weight × multiplier × damping. */
  weight: number;
  running: number;
  backlog: number;
  /** Cost with a half-life of one hour. It is no billing figure. */
  recentUsageMs: number;
}

export interface TierSettings<Time extends Duration = number> extends TenantLimits<Time> {
  weight: number;
  /** Running jobs of all its tenants together. Null takes it away, and a tier that has none is read without it. */
  totalCap?: number | null;
}

export interface Tier extends TierSettings {
  name: string;
}

export interface Queue {
  name: string;
  paused: boolean;
  scheduled: number;
  ready: number;
  blocked: number;
  running: number;
}
