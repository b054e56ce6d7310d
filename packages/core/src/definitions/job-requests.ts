import { toJson } from "../checks/json.js";
import { checkOptions } from "../checks/options.js";
import { atIndex, batchMeter, checkBatch } from "../checks/requests.js";
import { invalid } from "../checks/values.js";
import type { TraceContext } from "../jobs/new-job.js";
import type { JobOptions } from "../jobs/options.js";
import { limits } from "../limits.js";
import type { JobRequest, ScheduleRequest } from "../ports/service.js";
import type { Tracing } from "../ports/tracing.js";
import { jobOptionNames, oneOffOptions, scheduleOptionTable } from "../settings/job-options.js";
import { defaultsBeside, isDefinition, type JobDefinition } from "./define-job.js";

// From what a program writes, with definitions and values, to the requests that a service takes.

const submitOptions = ["tenant", "tx", ...jobOptionNames];
const batchFields = ["job", "input", "tenant", ...jobOptionNames];
const scheduleFields = [
  ...["job", "input", "tenant", "key", "cron", "timeZone", "missed", "overlap"],
  ...scheduleOptionTable.names,
];

export async function singleRequest(
  job: unknown,
  input: unknown,
  options: unknown,
  tracing?: Tracing,
): Promise<JobRequest> {
  const { tx: _, ...given } = checkOptions(options ?? {}, "options", submitOptions);
  return resolve(draft(job, input, given), traceOf(tracing));
}

export async function batchRequests(
  jobs: unknown,
  tracing?: Pick<Tracing, "inject">,
  fields: readonly string[] = batchFields,
): Promise<JobRequest[]> {
  const trace = traceOf(tracing);
  const addInput = batchMeter();
  const drafts = Array.from(checkBatch(jobs), (item, index) => {
    let drafted: Draft;
    try {
      const { job, input, ...given } = checkOptions(item, "the job", fields);
      drafted = draft(job, input, given);
    } catch (error) {
      throw atIndex(error, index);
    }
    addInput(drafted.inputJson);
    return drafted;
  });
  const requests: JobRequest[] = [];
  try {
    for (const drafted of drafts) requests.push(await resolve(drafted, trace));
  } catch (error) {
    throw atIndex(error, requests.length);
  }
  return requests;
}

export async function scheduleRequest(schedule: unknown): Promise<ScheduleRequest> {
  const { job, input, ...given } = checkOptions(schedule, "the schedule", scheduleFields);
  // A definition's idempotency key would let the schedule fire only once.
  const fields = Object.entries(await resolve(draft(job, input, given)));
  return Object.fromEntries(fields.filter(([name]) => !oneOffOptions.includes(name))) as ScheduleRequest;
}

interface Draft {
  job: JobDefinition | string;
  input: unknown;
  inputJson: string | undefined;
  given: Record<string, unknown>;
}

// Before the first await, so that what is stored is the input as it was at the call.
function draft(job: unknown, input: unknown, given: Record<string, unknown>): Draft {
  if (typeof job !== "string" && !isDefinition(job))
    throw invalid("job", "a job's name, or what defineJob returns", job);
  return { job, input, inputJson: toJson(input, "input", limits.inputBytes), given };
}

/** The service checks the options' values. */
async function resolve({ job, input, inputJson, given }: Draft, trace?: TraceContext): Promise<JobRequest> {
  const request: Record<string, unknown> & JobOptions = { name: typeof job === "string" ? job : job.name };
  if (typeof job !== "string") Object.assign(request, await defaultsBeside(job, input, given));
  for (const name in given) if (given[name] !== undefined) request[name] = given[name];
  if (inputJson !== undefined) request.inputJson = inputJson;
  if (trace !== undefined) request.trace = trace;
  return request as unknown as JobRequest;
}

// Baggage comes from upstream callers, and too much of it must not cost the job.
function traceOf(tracing: Pick<Tracing, "inject"> | undefined): TraceContext | undefined {
  const trace = tracing?.inject();
  if (!trace || Object.keys(trace).length === 0) return undefined;
  if (JSON.stringify(trace).length <= limits.traceBytes) return trace;
  return trace.traceparent === undefined ? undefined : { traceparent: trace.traceparent };
}
