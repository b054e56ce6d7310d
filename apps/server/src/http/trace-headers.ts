import type { IncomingHttpHeaders } from "node:http";
import { type JobRequest, limits } from "@evenkeel/core";

const traceparentForm = /^[\da-f]{2}-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}(-[!-~]{1,200})?$/;

/**
 * Gives the request's W3C trace context to jobs that have none of their own. Proxies set these headers without
 * the caller's knowledge, so a bad or oversized one is dropped and never costs the job.
 */
export function withTraceHeaders(jobs: JobRequest[], headers: IncomingHttpHeaders): JobRequest[] {
  const { traceparent } = headers;
  if (typeof traceparent !== "string" || !traceparentForm.test(traceparent)) return jobs;
  let trace: Record<string, string> = { traceparent };
  for (const name of ["tracestate", "baggage"]) {
    const value = headers[name];
    if (typeof value !== "string" || !/^[\t -~]+$/.test(value)) continue;
    const longer = { ...trace, [name]: value };
    if (JSON.stringify(longer).length <= limits.traceBytes) trace = longer;
  }
  return jobs.map((job) => (job.trace === undefined ? { ...job, trace } : job));
}
