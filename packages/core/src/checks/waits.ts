import { parseDuration } from "./duration.js";
import { checkNames } from "./filter.js";
import { checkOptions } from "./options.js";
import { checkName, invalid } from "./values.js";

// A timer overflows at 2^31 ms, a little under 25 days.
const longestWaitMs = 24 * 86_400_000;

export function checkWaitOptions(options: unknown = {}): { timeoutMs?: number; signal?: AbortSignal } {
  const { timeout, signal } = checkOptions(options, "options", ["timeout", "signal"]);
  const bounds = { minMs: 1, maxMs: longestWaitMs };
  return {
    timeoutMs: timeout === undefined ? undefined : parseDuration(timeout, "timeout", bounds),
    signal: checkSignal(signal),
  };
}

export interface EventQuery {
  tenants?: readonly string[];
  jobId?: string;
  after?: string;
  signal?: AbortSignal;
}

export function checkEventOptions(options: unknown = {}): EventQuery {
  const given = checkOptions(options, "options", ["tenant", "jobId", "after", "signal"]);
  const { tenant, jobId, after } = given;
  if (after !== undefined && !(typeof after === "string" && /^(0|[1-9]\d{0,17})$/.test(after))) {
    throw invalid("after", 'an event\'s id, or "0"', after);
  }
  return {
    tenants: tenant === undefined ? undefined : checkNames(tenant, "tenant"),
    jobId: jobId === undefined ? undefined : checkName(jobId, "jobId"),
    after,
    signal: checkSignal(given.signal),
  };
}

function checkSignal(value: unknown): AbortSignal | undefined {
  if (value === undefined || value instanceof AbortSignal) return value;
  throw invalid("signal", "an AbortSignal", value);
}
