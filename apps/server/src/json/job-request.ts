import { type JobRequest, limits } from "@evenkeel/core";
import { checkOptions, jobOptionNames, toJson } from "@evenkeel/core/kit";

export const jobKeys = ["name", "tenant", "input", "trace", ...jobOptionNames];

/** A job as JSON gives it, in the shape that the service takes. The service checks the values. */
export function toJobRequest(json: unknown, what: string): JobRequest {
  return withInputJson(checkOptions(json, what, jobKeys));
}

/** Turns `input` into `inputJson`, and leaves the rest as it is. */
export function withInputJson<Request extends { inputJson?: string }>({
  input,
  ...rest
}: {
  input?: unknown;
}): Request {
  return { ...rest, inputJson: toJson(input, "input", limits.inputBytes) } as Request;
}
