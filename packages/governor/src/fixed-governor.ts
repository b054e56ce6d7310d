import { asConfig, checkInteger, checkOptions } from "@evenkeel/core/kit";
import { Budget } from "./budget/budget.js";
import { type ManagedGovernor, manageBudget } from "./budget/managed-governor.js";
import { checkRateLimits, type RateLimits, rateLimitNames } from "./budget/rate-limits.js";

export interface FixedGovernorOptions extends RateLimits {
  concurrency: number;
}

/** A budget that never changes, with the same fairness and rate limits as the autoscaling one. */
export function createFixedGovernor(options: FixedGovernorOptions): ManagedGovernor {
  return asConfig(() => {
    const given = checkOptions(options, "the governor's options", ["concurrency", ...rateLimitNames]);
    const concurrency = checkInteger(given.concurrency, "concurrency", 1);
    return manageBudget(new Budget(concurrency, checkRateLimits(given)));
  });
}
