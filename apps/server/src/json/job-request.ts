import { type JobRequest, limits } from "@evenkeel/core";
import { checkOptions, toJson } from "@evenkeel/core/kit";

export const scheduleJobKeys = [
  "name",
  "input",
  "queue",
  "size",
  "priority",
  "estCost",
  "maxAttempts",
  "backoff",
  "timeout",
  "queueingLock",
  "lock",
  "concurrency",
] as const;

const jobKeys = [...scheduleJobKeys, "tenant", "delay", "runAt", "idempotencyKey", "trace"] as const;

/** A job as JSON gives it, in the shape that the service takes. The service checks the values. */
export function toJobRequest(json: unknown, what: string, prefix = ""): JobRequest {
  return withInputJson(checkOptions(json, what, jobKeys, prefix), prefix) as JobRequest;
}

export function withInputJson<Rest extends object>(
  { input, ...rest }: Rest & { input?: unknown },
  prefix = "",
): Omit<Rest, "input"> & { inputJson?: string } {
  return { ...rest, inputJson: toJson(input, `${prefix}input`, limits.inputBytes) };
}
