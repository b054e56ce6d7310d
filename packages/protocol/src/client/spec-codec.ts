import type { Duration, JobOptions, JobRequest, NewJob, Schedule, Size } from "@evenkeel/core";
import { parseDuration } from "@evenkeel/core/kit";
import type * as wire from "../generated/evenkeel/v1/client.js";
import { dateAt, fromJson, jsonOf, present, required } from "./fields.js";

export function encodeSpec(job: NewJob): wire.JobSpec {
  return {
    name: job.name,
    tenant: job.tenant,
    inputJson: job.input,
    queue: job.queue,
    size: job.size,
    priority: job.priority,
    estCostMs: job.estCostMs,
    delayMs: job.delayMs,
    runAt: dateAt(job.runAtMs),
    maxAttempts: job.maxAttempts,
    backoff: job.backoff,
    timeoutMs: job.timeoutMs,
    idempotencyKey: job.idempotencyKey,
    queueingLock: job.queueingLock,
    lock: job.lock,
    concurrency: job.concurrency,
    trace: job.trace ?? {},
  };
}

/** The words in it are as the peer sent them: the service checks them. */
export function decodeSpec(spec: wire.JobSpec): JobRequest {
  const { backoff, queueingLock, lock, concurrency, trace } = spec;
  return present({
    name: spec.name,
    tenant: spec.tenant,
    inputJson: spec.inputJson,
    queue: spec.queue,
    size: spec.size as Size | undefined,
    priority: spec.priority,
    estCost: spec.estCostMs,
    delay: spec.delayMs,
    runAt: spec.runAt,
    maxAttempts: spec.maxAttempts,
    backoff: backoff && present({ initial: backoff.initialMs, factor: backoff.factor, max: backoff.maxMs }),
    timeout: spec.timeoutMs,
    idempotencyKey: spec.idempotencyKey,
    queueingLock:
      queueingLock &&
      (present({
        key: queueingLock.key,
        onConflict: queueingLock.onConflict,
        maxWait: queueingLock.maxWaitMs,
      }) as JobOptions["queueingLock"]),
    lock: lock && (present(lock) as JobOptions["lock"]),
    concurrency: concurrency && (present(concurrency) as JobOptions["concurrency"]),
    trace: Object.keys(trace).length > 0 ? trace : undefined,
  });
}

export function encodeSchedule(schedule: Schedule): wire.Schedule {
  const { backoff, lock } = schedule;
  const queueingLock = spelledOut(schedule.queueingLock);
  return {
    ...schedule,
    job: {
      ...schedule,
      inputJson: jsonOf(schedule.input),
      runAt: undefined,
      estCostMs: msOf(schedule.estCost),
      timeoutMs: msOf(schedule.timeout),
      backoff: backoff && {
        initialMs: msOf(backoff.initial),
        factor: backoff.factor,
        maxMs: msOf(backoff.max),
      },
      queueingLock: queueingLock && { ...queueingLock, maxWaitMs: msOf(queueingLock.maxWait) },
      lock: spelledOut(lock),
      concurrency: schedule.concurrency,
      trace: {},
    },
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

function spelledOut<Rule extends { key: string }>(rule: string | Rule | undefined): Rule | undefined {
  return typeof rule === "string" ? ({ key: rule } as Rule) : rule;
}

function msOf(duration: Duration | undefined): number | undefined {
  return duration === undefined ? undefined : parseDuration(duration, "duration");
}
