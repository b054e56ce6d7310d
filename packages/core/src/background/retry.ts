import { hasCode } from "../errors.js";

/** Whether trying again later may help. */
export function isOutage(error: unknown): boolean {
  return hasCode(error, "unavailable", "outcome_unknown");
}

/** The rest after so many failures in a row: it doubles up to 2 s, and jitter takes up to half off. */
export function retryDelayMs(failures: number): number {
  return Math.min(2_000, 50 * 2 ** failures) * (1 - Math.random() / 2);
}
