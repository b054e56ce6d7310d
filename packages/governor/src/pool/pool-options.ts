import type { Duration, Governor } from "@evenkeel/core";
import { asConfig, checkName, checkOptions, invalid, parseDuration } from "@evenkeel/core/kit";
import { checkRateLimits } from "../budget/rate-limits.js";

export interface AutoscaledPoolOptions {
  /** Started by you. Any object with the required members of `Governor` will do. */
  governor: Governor;
  /** Runs one task. Take the task before the first `await`, so that `isTaskReady` no longer counts it. */
  runTask(task: { signal: AbortSignal }): unknown;
  isTaskReady(): boolean | Promise<boolean>;
  /** Asked when no task is ready and none is running. */
  isFinished(): boolean | Promise<boolean>;
  /** The pool's name as a consumer. Default: a unique one. */
  id?: string;
  /** The most starts by this pool in any 60 seconds. Default: no limit. */
  maxTasksPerMinute?: number;
  /** How often to look again when nothing has called `notify`. Default: `"250ms"`. */
  pollInterval?: Duration;
}

/** Node fires a longer timer at once. */
export const maxTimerMs = 2 ** 31 - 1;

const callbacks = ["runTask", "isTaskReady", "isFinished"] as const;
const governorMethods = ["hasCapacityForTask", "tryRegisterTaskStart", "registerTaskEnd"] as const;

export function checkPoolOptions(options: AutoscaledPoolOptions) {
  return asConfig(() => {
    const names = ["governor", ...callbacks, "id", "maxTasksPerMinute", "pollInterval"] as const;
    const given = checkOptions(options, "the pool's options", names);
    if (governorMethods.some((method) => typeof options.governor?.[method] !== "function")) {
      throw invalid("governor", "a governor, such as createGovernor() returns", given.governor);
    }
    for (const name of callbacks) {
      if (typeof given[name] !== "function") throw invalid(name, "a function", given[name]);
    }
    return {
      id: checkName(given.id ?? `pool-${crypto.randomUUID()}`, "id"),
      maxTasksPerMinute: checkRateLimits(given).maxTasksPerMinute,
      pollMs: parseDuration(given.pollInterval ?? 250, "pollInterval", { minMs: 1, maxMs: maxTimerMs }),
    };
  });
}
