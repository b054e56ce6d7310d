import { limits } from "../limits.js";
import type { TenantLimits, TenantSettings, TierSettings } from "../tenants/tenant.js";
import { wholeMs } from "./job-options.js";
import { checkOptions } from "./options.js";
import { checkBoolean, checkInteger, checkName, checkNumber } from "./values.js";

const limitFields = ["cap", "rate", "maxBacklog", "usageAllowance"] as const;

/** The result has only the fields that were given. */
export function checkTenantSettings(settings: unknown): Partial<TenantSettings> {
  const given = checkOptions(settings, "settings", ["tier", "multiplier", "paused", ...limitFields]);
  const checked: Partial<TenantSettings> = checkLimits(given);
  if (given.tier !== undefined) checked.tier = checkName(given.tier, "tier");
  if (given.multiplier !== undefined) checked.multiplier = checkWeight(given.multiplier, "multiplier");
  if (given.paused !== undefined) checked.paused = checkBoolean(given.paused, "paused");
  return checked;
}

export function checkTierSettings(settings: unknown): Partial<TierSettings> {
  const given = checkOptions(settings, "settings", ["weight", ...limitFields]);
  const checked: Partial<TierSettings> = checkLimits(given);
  if (given.weight !== undefined) checked.weight = checkWeight(given.weight, "weight");
  return checked;
}

function checkLimits(given: { [Field in keyof TenantLimits]?: unknown }): Partial<TenantLimits> {
  const { rate, usageAllowance } = given;
  const checked: Partial<TenantLimits> = {};
  for (const field of ["cap", "maxBacklog"] as const) {
    const value = given[field];
    if (value !== undefined) checked[field] = value === null ? null : checkInteger(value, field, 1);
  }
  if (rate !== undefined) checked.rate = rate === null ? null : checkRate(rate);
  if (usageAllowance !== undefined) {
    checked.usageAllowance = usageAllowance === null ? null : wholeMs(usageAllowance, "usageAllowance", 1);
  }
  return checked;
}

function checkRate(rate: unknown): TenantLimits["rate"] {
  const { limit, per } = checkOptions(rate, "rate", ["limit", "per"], "rate.");
  return { limit: checkInteger(limit, "rate.limit", 1), per: wholeMs(per, "rate.per", 1) };
}

function checkWeight(value: unknown, field: string): number {
  return checkNumber(value, field, limits.minWeight, limits.maxWeight);
}
