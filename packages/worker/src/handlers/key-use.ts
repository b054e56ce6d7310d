import {
  type Duration,
  EvenkeelError,
  type JobKeys,
  limits,
  type Outcome,
  type SpentUnits,
} from "@evenkeel/core";
import { checkName, checkNumber, parseDuration, show } from "@evenkeel/core/kit";

/** The outcome of `job.throttle`. */
export function throttled(keys: JobKeys | undefined, key: string, delay: Duration): Outcome {
  checkOwn("job.throttle", "rate limit or concurrency key", key, [
    ...(keys?.rate ?? []),
    ...(keys?.concurrency ?? []),
  ]);
  return { type: "snoozed", delayMs: parseDuration(delay, "throttle"), throttledKey: key };
}

/** What an attempt has spent after a call of `job.spent`, which takes the place of an earlier call for that key. */
export function withSpent(
  keys: JobKeys | undefined,
  before: readonly SpentUnits[] = [],
  { key, units }: SpentUnits,
): SpentUnits[] {
  checkOwn("job.spent", "rate limit", key, keys?.rate ?? []);
  checkNumber(units, "units", 0, limits.count);
  return [...before.filter((each) => each.key !== key), { key, units }];
}

function checkOwn(call: string, what: string, key: string, own: readonly string[]): void {
  if (own.includes(checkName(key, "key"))) return;
  const has = own.length === 0 ? "It has none." : `It has ${[...new Set(own)].map(show).join(", ")}.`;
  const message = `${call} names the key ${show(key)}, but this job has no such ${what}. ${has}`;
  throw new EvenkeelError("invalid_input", message, { field: "key" });
}
