import { EvenkeelError } from "../errors.js";
import type { NewJob, TraceContext } from "../jobs/new-job.js";
import { isRequestId } from "../jobs/request-id.js";
import type { NewSchedule } from "../jobs/schedule.js";
import { limits } from "../limits.js";
import type { Transaction } from "../ports/store.js";
import { checkJobOptions, jobOptionNames, scheduleOptionTable } from "../settings/job-options.js";
import { parseInstant } from "./instant.js";
import { toJson } from "./json.js";
import { checkJsonText } from "./json-text.js";
import { checkOptions } from "./options.js";
import { checkChoice, checkName, invalid } from "./values.js";

/** Checks a whole batch, so that one bad job stores none. */
export function checkJobRequests(requests: unknown): NewJob[] {
  const batch = checkBatch(requests);
  const addInput = batchMeter();
  return Array.from(batch, (request, index) => {
    let job: NewJob;
    try {
      job = checkJob(checkOptions(request, "the job", requestFields));
    } catch (error) {
      throw batch.length > 1 ? atIndex(error, index) : error;
    }
    addInput(job.input);
    return job;
  });
}

export function checkSubmitOptions(options: unknown = {}): { tx?: Transaction; requestId?: string } {
  const { tx, requestId } = checkOptions(options, "options", ["tx", "requestId"]);
  if (tx !== undefined && typeof (tx as Partial<Transaction> | null)?.query !== "function") {
    const orms = "or an ORM's wrapped in fromDrizzle, fromPrisma, fromKysely or fromKnex";
    throw invalid("tx", `an open transaction with query(text, values), such as a pg client, ${orms}`, tx);
  }
  if (requestId !== undefined && !isRequestId(requestId)) {
    throw invalid("requestId", "13 hex digits of time, a dash, and 16 to 64 random characters", requestId);
  }
  return { tx: tx as Transaction | undefined, requestId };
}

export function checkBatch(jobs: unknown): unknown[] {
  if (!Array.isArray(jobs)) throw invalid("jobs", "an array", jobs);
  if (jobs.length <= limits.batchJobs) return jobs;
  const message = `jobs holds ${jobs.length} jobs, over the limit of ${limits.batchJobs} in one batch. Split it.`;
  throw new EvenkeelError("too_large", message, { field: "jobs" });
}

/** A function that adds up a batch's inputs, and throws as soon as they are too many bytes. */
export function batchMeter(): (inputJson: string | undefined) => void {
  let bytes = 0;
  return (inputJson = "") => {
    bytes += Buffer.byteLength(inputJson);
    if (bytes <= limits.batchBytes) return;
    const message = `jobs holds over ${limits.batchBytes} bytes of input, the limit of one batch. Split it.`;
    throw new EvenkeelError("too_large", message, { field: "jobs" });
  };
}

/** The same error, saying which job of a batch it is about. */
export function atIndex(error: unknown, index: number): unknown {
  if (!(error instanceof EvenkeelError)) return error;
  const job = `jobs[${index}]`;
  const field = error.field === undefined ? job : `${job}.${error.field}`;
  return new EvenkeelError(error.code, `${job}: ${error.message}`, { field });
}

const requestFields = ["name", "tenant", "inputJson", "trace", ...jobOptionNames];
const scheduleFields = [
  ...["tenant", "key", "name", "inputJson", "cron", "timeZone", "missed", "overlap"],
  ...scheduleOptionTable.names,
];

export function checkScheduleRequest(request: unknown): NewSchedule {
  const given = checkOptions(request, "the schedule", scheduleFields);
  const { timeZone = "UTC", missed = "once", overlap = "allow" } = given;
  return {
    key: checkName(given.key, "key"),
    cron: checkName(given.cron, "cron"),
    timeZone: checkName(timeZone, "timeZone"),
    missed: checkChoice(missed, "missed", ["once", "skip"]),
    overlap: checkChoice(overlap, "overlap", ["allow", "skip"]),
    job: checkJob(given),
  };
}

export function checkFrom(options: unknown = {}): { fromMs?: number } {
  const { from } = checkOptions(options, "options", ["from"]);
  return from === undefined ? {} : { fromMs: parseInstant(from, "from") };
}

function checkJob(given: Record<string, unknown>): NewJob {
  const job = checkJobOptions(given, checkName(given.name, "name"), checkName(given.tenant, "tenant"));
  if (given.inputJson !== undefined) job.input = checkJsonText(given.inputJson, "input", limits.inputBytes);
  if (given.trace !== undefined) job.trace = checkTrace(given.trace);
  return job;
}

const headerText = /^[\t\x20-\x7e]*$/;

function checkTrace(value: unknown): TraceContext {
  const isHeaders =
    typeof value === "object" &&
    value !== null &&
    !Array.isArray(value) &&
    Object.entries(value).every(([name, text]) => typeof text === "string" && headerText.test(name + text));
  if (!isHeaders) throw invalid("trace", "an object of headers in printable ASCII", value);
  toJson(value, "trace", limits.traceBytes);
  return value as TraceContext;
}
