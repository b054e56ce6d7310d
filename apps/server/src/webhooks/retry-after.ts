import type { IncomingHttpHeaders } from "node:http";

/** One mistaken header must not hold a sink's events for days. */
const longestPauseMs = 3_600_000;

/** The pause that a response asks for, given in seconds or as a date. 0 when it asks for none that can be read. */
export function retryAfterMs({ "retry-after": value = "", date = "" }: IncomingHttpHeaders): number {
  // A date counts from the endpoint's own clock, which may differ from ours.
  const askedMs = /^\d+(\.\d+)?$/.test(value)
    ? Number(value) * 1_000
    : instantOf(value) - (instantOf(date) || Date.now());
  return askedMs > 0 ? Math.min(Math.ceil(askedMs), longestPauseMs) : 0;
}

// Date.parse alone would read "-1" as a year, and HTTP's oldest format, which names no zone, as local time.
function instantOf(text: string): number {
  if (!/^[a-z]{3}.* \d\d:\d\d:\d\d/i.test(text)) return Number.NaN;
  return Date.parse(/:\d\d \d{4}$/.test(text) ? `${text} GMT` : text);
}
