import { checkInteger } from "@evenkeel/core/kit";

export interface RateLimits {
  /** The most starts in any 60 seconds, by all consumers together. Default: no limit. */
  maxTasksPerMinute?: number;
  /** The most starts in any 60 seconds by each consumer. Default: no limit. */
  maxTasksPerMinutePerConsumer?: number;
}

export const rateLimitNames = ["maxTasksPerMinute", "maxTasksPerMinutePerConsumer"] as const;

export function checkRateLimits(options: { [Name in keyof RateLimits]?: unknown }): RateLimits {
  const rates: RateLimits = {};
  for (const name of rateLimitNames) {
    const value = options[name];
    if (value !== undefined && value !== Infinity) rates[name] = checkInteger(value, name, 1);
  }
  return rates;
}
