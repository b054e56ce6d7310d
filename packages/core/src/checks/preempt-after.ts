import { parseDuration } from "./duration.js";
import { invalid } from "./values.js";

/** In milliseconds, or undefined for never. */
export function parsePreemptAfter(value: unknown, field = "preemptAfter"): number | undefined {
  if (value === false) return undefined;
  if (value === true) throw invalid(field, 'a duration such as "5s", or false', value);
  return parseDuration(value, field);
}
