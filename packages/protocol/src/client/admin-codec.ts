import type { ProcessStatus, SinkStatus, Tenant, TenantLimits, Tier } from "@evenkeel/core";
import {
  type Fields,
  fromStored,
  limitsFromStored,
  tenantLimitTable,
  tierFromStored,
  tierLimitTable,
  toStored,
} from "@evenkeel/core/internal";
import type * as wire from "../generated/evenkeel/v1/client.js";
import { required } from "./fields.js";

export function encodeTenant(tenant: Tenant): wire.Tenant {
  return { ...tenant, limits: encodeLimits(tenant), effective: encodeLimits(tenant.effective) };
}

export function decodeTenant({ limits, effective, ...tenant }: wire.Tenant): Tenant {
  return {
    ...tenant,
    ...limitsFromStored(tenantLimitTable, limits),
    effective: limitsFromStored(tenantLimitTable, effective),
  };
}

export function encodeTier(tier: Tier): wire.Tier {
  return { ...tier, limits: encodeLimits(tier) };
}

export function decodeTier({ limits, ...tier }: wire.Tier): Tier {
  return { ...tier, ...tierFromStored(limits) };
}

// Tenants and tiers share the messages `Limits` and `LimitChanges`. A tier has every limit that a tenant has.
const wireLimits = tierLimitTable;

export function encodeLimitChanges(changes: Partial<TenantLimits>): wire.LimitChanges {
  const cleared = wireLimits.names.map((name) => [clearField(name), (changes as Fields)[name] === null]);
  return { set: encodeLimits(changes), ...Object.fromEntries(cleared) };
}

/** A limit that is both set and cleared is set. */
export function decodeLimitChanges(changes: Partial<wire.LimitChanges> = {}): Partial<TenantLimits> {
  const cleared = wireLimits.names.filter((name) => (changes as Fields)[clearField(name)]);
  return fromStored(wireLimits, changes.set ?? {}, Object.fromEntries(cleared.map((name) => [name, null])));
}

const clearField = (name: string) => `clear${name.charAt(0).toUpperCase()}${name.slice(1)}`;

const encodeLimits = (limits: Partial<TenantLimits>) => toStored(wireLimits, limits) as Fields & wire.Limits;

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
