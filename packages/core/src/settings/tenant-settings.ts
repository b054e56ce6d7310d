import { checkOptions } from "../checks/options.js";
import { limits } from "../limits.js";
import type { TenantLimits, TenantSettings, TierSettings } from "../tenants/tenant.js";
import { checkFields } from "./check.js";
import { fromStored } from "./forms.js";
import { type Fields, rowsWhere, type SettingsOf, type Table, tableOf } from "./table.js";

const weight = { type: "number", min: limits.minWeight, max: limits.maxWeight } as const;

/** A tier sets these for each of its tenants, and a tenant may have its own. */
const sharedLimits: SettingsOf<TenantLimits> = {
  cap: {
    type: "integer",
    min: 1,
    nullable: true,
    flag: { value: "count", help: "the most running jobs" },
  },
  rate: {
    type: "object",
    fields: tableOf({
      limit: { type: "integer", min: 1, required: true },
      per: { type: "duration", minMs: 1, required: true },
    }),
    nullable: true,
    flag: { value: "limit/period", help: "the most starts in a period" },
  },
  maxBacklog: {
    type: "integer",
    min: 1,
    nullable: true,
    flag: { value: "count", help: "the most waiting jobs" },
  },
  usageAllowance: {
    type: "duration",
    minMs: 1,
    nullable: true,
    flag: { value: "duration", help: "recent usage beyond this lowers its weight" },
  },
};

export const tenantSettingTable = tableOf({
  tier: {
    type: "name",
    flag: { value: "name", help: "free, bronze, silver, gold, diamond or one of your own" },
  },
  multiplier: { ...weight, flag: { value: "number", help: "of the tier's weight" } },
  // The commands `tenants pause` and `tenants resume` set it.
  paused: { type: "boolean", flag: null },
  ...sharedLimits,
} satisfies SettingsOf<TenantSettings>);

export const tierSettingTable = tableOf({
  weight: { ...weight, flag: null },
  ...sharedLimits,
  totalCap: { type: "integer", min: 1, nullable: true, flag: null },
} satisfies SettingsOf<TierSettings>);

// A limit is a setting that can be taken away.
export const tenantLimitTable = rowsWhere(tenantSettingTable, (row) => row.nullable);
export const tierLimitTable = rowsWhere(tierSettingTable, (row) => row.nullable);

/** The result has only the fields that were given. */
export function checkTenantSettings(settings: unknown): Partial<TenantSettings> {
  return checkSettings(tenantSettingTable, settings);
}

export function checkTierSettings(settings: unknown): Partial<TierSettings> {
  return checkSettings(tierSettingTable, settings);
}

/** The limits in force: a tenant's own, else its tier's. */
export function effectiveLimits(own: TenantLimits, tier: TenantLimits): TenantLimits {
  const names = tenantLimitTable.names as (keyof TenantLimits)[];
  return Object.fromEntries(names.map((name) => [name, own[name] ?? tier[name]])) as Fields & TenantLimits;
}

/** Every limit of the table, from its stored form. One that is not there is null. */
export function limitsFromStored<Limits extends TenantLimits>(table: Table, stored: object = {}): Limits {
  return fromStored(table, stored, Object.fromEntries(table.names.map((name) => [name, null]))) as Limits;
}

/** A tier's limits from their stored form. It has a `totalCap` only when one is set. */
export function tierFromStored(stored: { totalCap?: number | null } = {}): Omit<TierSettings, "weight"> {
  const { totalCap } = stored;
  return { ...limitsFromStored(tenantLimitTable, stored), ...(totalCap ? { totalCap } : {}) };
}

// A store takes these settings under the names that users give them, unlike a job's options.
function checkSettings(table: Table, settings: unknown): Fields {
  return fromStored(table, checkFields(table, checkOptions(settings, "settings", table.names)));
}
