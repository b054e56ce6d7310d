import type { JobOptions, JobRequest, NewJob, Schedule } from "@evenkeel/core";
import {
  type Fields,
  fromStored,
  jobOptionTable,
  scheduleOptionTable,
  toStored,
} from "@evenkeel/core/internal";
import * as wire from "../generated/evenkeel/v1/client.js";
import { blank, dateAt, fromJson, jsonOf, required } from "./fields.js";

// A field of `JobSpec` has the stored name of its option, so only the exceptions are named here.

const blankSpec = blank(wire.JobSpec);

export function encodeSpec(job: NewJob): wire.JobSpec {
  // A batch has thousands of jobs, and V8 takes many times as long to spread two objects into one.
  const spec: wire.JobSpec = Object.assign({}, blankSpec, job as Omit<NewJob, "concurrency">);
  if (Array.isArray(job.concurrency)) {
    spec.concurrencyList = job.concurrency;
    spec.concurrency = undefined;
  }
  spec.inputJson = job.input;
  spec.runAt = dateAt(job.runAtMs);
  spec.trace = job.trace ?? {};
  return spec;
}

const defaulted = jobOptionTable.rows.filter((row) => row.default !== undefined);

/** A checked request without the defaults that its check filled in, since the server may have a definition's to apply. */
export function encodeRequest(job: NewJob, given: JobOptions | undefined): wire.JobSpec {
  const spec = encodeSpec(job);
  for (const { name, storedName } of defaulted) {
    if (given?.[name as keyof JobOptions] === undefined) Reflect.set(spec, storedName, undefined);
  }
  return spec;
}

/** The words in it are as the peer sent them: the service checks them. */
export function decodeSpec(spec: wire.JobSpec): JobRequest {
  const { name, tenant, inputJson, runAt, trace, concurrencyList } = spec;
  const request = fromStored(jobOptionTable, spec, { name, tenant }) as Fields & JobRequest;
  if (concurrencyList.length > 0) {
    // A peer that fills both fields means every limit in them.
    const concurrency = spec.concurrency ? [spec.concurrency, ...concurrencyList] : concurrencyList;
    fromStored(jobOptionTable, { concurrency }, request);
  }
  if (inputJson !== undefined) request.inputJson = inputJson;
  if (runAt !== undefined) request.runAt = runAt;
  if (Object.keys(trace).length > 0) request.trace = trace;
  return request;
}

export function encodeSchedule(schedule: Schedule): wire.Schedule {
  const { name, tenant, input } = schedule;
  const job = { ...toStored(scheduleOptionTable, schedule), name, tenant, input: jsonOf(input) };
  return {
    ...schedule,
    job: encodeSpec(job as NewJob),
    lastRunAt: schedule.lastRunAt ?? undefined,
    lastJobId: schedule.lastJobId ?? undefined,
  };
}

export function decodeSchedule({ job, ...schedule }: wire.Schedule): Schedule {
  const { inputJson, ...options } = decodeSpec(required(job, "job"));
  return {
    ...options,
    ...schedule,
    input: fromJson(inputJson),
    missed: schedule.missed as Schedule["missed"],
    overlap: schedule.overlap as Schedule["overlap"],
    lastRunAt: schedule.lastRunAt ?? null,
    lastJobId: schedule.lastJobId ?? null,
  };
}
