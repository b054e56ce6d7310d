import {
  type ChildCounts,
  EvenkeelError,
  type JobStatus,
  type TraceContext,
  type Tracing,
} from "@evenkeel/core";
import {
  batchRequests,
  type ChildRequest,
  checkChildren,
  describeError,
  fromStored,
  jobOptionTable,
} from "@evenkeel/core/internal";
import { jobOptionNames, show } from "@evenkeel/core/kit";
import { about, asFinal } from "./final-errors.js";

export interface TraceSource {
  tracing: Tracing | undefined;
  /** The parent's own, which its children keep when the worker has no tracing. */
  trace: TraceContext | undefined;
}

const childFields = ["job", "input", ...jobOptionNames];

/** A spawn's children, ready for JSON. They are checked here too, since JSON would drop or change what is wrong. */
export async function childRequests(label: string, children: unknown, { tracing, trace }: TraceSource) {
  try {
    const requests = await batchRequests(
      children,
      { inject: () => tracing?.inject?.() ?? trace },
      childFields,
    );
    for (const [index, { onFailure }] of checkChildren(requests).entries()) {
      // It may have been given as a definition, with schemas and functions.
      if (onFailure) fromStored(jobOptionTable, { onFailure }, Object(requests[index]));
    }
    return requests as ChildRequest[];
  } catch (error) {
    throw about(label, error);
  }
}

/** Gives a status that came as JSON its dates back, in place, since a group may have a million. */
export function readStatus(json: Record<string, unknown>): JobStatus {
  const job = json as unknown as JobStatus;
  for (const key in json) {
    const value = json[key];
    if (typeof value === "string" && key.endsWith("At")) json[key] = new Date(value);
  }
  if (job.reason?.until) job.reason.until = new Date(job.reason.until);
  for (const error of job.errors) error.at = new Date(error.at);
  return job;
}

/** The join is stored, so another attempt would meet the same end. Only a manual retry runs the child again. */
export function childFailed(label: string, counts: ChildCounts, child: JobStatus | undefined): EvenkeelError {
  const which = child ? `Its child ${show(child.id)} (${show(child.name)})` : "Its child";
  const cause = counts.failed > 0 ? child?.errors.at(-1) : undefined;
  const isExplained = child?.reason && (!cause || child.reason.code === "discarded");
  const detail = isExplained ? child.reason?.message : cause && describeError(cause);
  const end = counts.failed > 0 ? "failed" : counts.cancelled > 0 ? "was cancelled" : "was deleted";
  const message = `${label}: ${which} ${end}${detail ? `: ${detail}` : "."}`;
  return asFinal(new EvenkeelError("job_failed", message, cause && { cause }), "child_failed");
}
