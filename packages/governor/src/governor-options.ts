import type { Logger } from "@evenkeel/core";
import { asConfig, checkInteger, checkName, checkOptions, defaultLogger, invalid } from "@evenkeel/core/kit";
import { checkRateLimits, type RateLimits, rateLimitNames } from "./budget/rate-limits.js";
import type { LoadSignal } from "./signals/load-signal.js";
import { createSystemSignals, type SystemLimits } from "./signals/system-signals.js";

export interface GovernorOptions extends RateLimits {
  /** Default: 1. */
  minConcurrency?: number;
  /** Default: 200, or the minimum if that is more. */
  maxConcurrency?: number;
  /** Default: the minimum. */
  initialConcurrency?: number;
  /** Your own signals, read beside the built-in ones. */
  signals?: readonly LoadSignal[];
  /** Thresholds of the built-in signals. `false` turns them all off. */
  system?: SystemLimits | false;
  logger?: Logger;
}

const names = [
  "minConcurrency",
  "maxConcurrency",
  "initialConcurrency",
  ...rateLimitNames,
  "signals",
  "system",
  "logger",
] as const;

export function checkGovernorOptions(options: GovernorOptions) {
  return asConfig(() => {
    const given = checkOptions(options, "the governor's options", names);
    const min = checkInteger(given.minConcurrency ?? 1, "minConcurrency", 1);
    const max = checkInteger(given.maxConcurrency ?? Math.max(200, min), "maxConcurrency", 1);
    if (min > max) throw invalid("minConcurrency", `at most maxConcurrency (${max})`, min);
    const initial = checkInteger(given.initialConcurrency ?? min, "initialConcurrency", min, max);
    const { logger = defaultLogger, signals = [], system = {} } = options;
    if (typeof logger?.warn !== "function" || typeof logger.debug !== "function") {
      throw invalid("logger", "an object with debug, info, warn and error methods", logger);
    }
    return {
      range: { min, max, initial },
      rates: checkRateLimits(given),
      signals: [...(system === false ? [] : createSystemSignals(system)), ...checkSignals(signals)],
      logger,
    };
  });
}

function checkSignals(signals: readonly LoadSignal[]): readonly LoadSignal[] {
  if (!Array.isArray(signals)) throw invalid("signals", "an array", signals);
  for (const [index, signal] of signals.entries()) {
    const field = `signals[${index}]`;
    if (typeof signal?.sample !== "function") throw invalid(field, "an object with a sample method", signal);
    checkName(signal.name, `${field}.name`);
  }
  return signals;
}
