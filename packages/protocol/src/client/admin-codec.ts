import type { ProcessStatus, SinkStatus, Tenant, TenantLimits, Tier } from "@evenkeel/core";
import type * as wire from "../generated/evenkeel/v1/client.js";
import { present, required } from "./fields.js";

export function encodeTenant(tenant: Tenant): wire.Tenant {
  return { ...tenant, limits: encodeLimits(tenant), effective: encodeLimits(tenant.effective) };
}

export function decodeTenant({ limits, effective, ...tenant }: wire.Tenant): Tenant {
  return { ...tenant, ...decodeLimits(limits), effective: decodeLimits(effective) };
}

export function encodeTier(tier: Tier): wire.Tier {
  return { ...tier, limits: encodeLimits(tier) };
}

export function decodeTier({ limits, ...tier }: wire.Tier): Tier {
  return { ...tier, ...decodeLimits(limits) };
}

export function encodeLimitChanges(changes: Partial<TenantLimits>): wire.LimitChanges {
  return {
    set: encodeLimits(changes),
    clearCap: changes.cap === null,
    clearRate: changes.rate === null,
    clearMaxBacklog: changes.maxBacklog === null,
    clearUsageAllowance: changes.usageAllowance === null,
  };
}

/** A limit that is both set and cleared is set. */
export function decodeLimitChanges(changes: wire.LimitChanges | undefined): Partial<TenantLimits> {
  const set = decodeLimits(changes?.set);
  const unset = (isCleared: boolean | undefined) => (isCleared ? null : undefined);
  return present({
    cap: set.cap ?? unset(changes?.clearCap),
    rate: set.rate ?? unset(changes?.clearRate),
    maxBacklog: set.maxBacklog ?? unset(changes?.clearMaxBacklog),
    usageAllowance: set.usageAllowance ?? unset(changes?.clearUsageAllowance),
  });
}

function encodeLimits({ cap, rate, maxBacklog, usageAllowance }: Partial<TenantLimits>): wire.Limits {
  return {
    cap: cap ?? undefined,
    rate: rate ? { limit: rate.limit, perMs: rate.per } : undefined,
    maxBacklog: maxBacklog ?? undefined,
    usageAllowanceMs: usageAllowance ?? undefined,
  };
}

function decodeLimits(limits: wire.Limits | undefined): TenantLimits {
  return {
    cap: limits?.cap ?? null,
    rate: limits?.rate ? { limit: limits.rate.limit, per: limits.rate.perMs } : null,
    maxBacklog: limits?.maxBacklog ?? null,
    usageAllowance: limits?.usageAllowanceMs ?? null,
  };
}

export function encodeProcess(process: ProcessStatus): wire.Process {
  return { ...process, size: process.size ?? undefined };
}

export function decodeProcess(process: wire.Process): ProcessStatus {
  return {
    ...process,
    kind: process.kind as ProcessStatus["kind"],
    size: (process.size ?? null) as ProcessStatus["size"],
    startedAt: required(process.startedAt, "started_at"),
    seenAt: required(process.seenAt, "seen_at"),
  };
}

export function encodeSink(sink: SinkStatus): wire.Sink {
  return { ...sink, owner: sink.owner ?? undefined, lastError: sink.lastError ?? undefined };
}

export function decodeSink(sink: wire.Sink): SinkStatus {
  return { ...sink, owner: sink.owner ?? null, lastError: sink.lastError ?? null };
}
