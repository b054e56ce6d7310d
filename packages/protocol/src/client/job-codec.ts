import type {
  AttemptEnd,
  ErrorKind,
  JobEvent,
  JobFilter,
  JobQuery,
  JobState,
  JobStatus,
  Size,
} from "@evenkeel/core";
import type * as wire from "../generated/evenkeel/v1/client.js";
import { dateAt, fromJson, jsonOf, present, required, unlessEmpty } from "./fields.js";

export function encodeJob(job: JobStatus): wire.Job {
  return {
    ...job,
    tags: job.tags ?? [],
    parentId: job.parentId === null ? "" : job.parentId,
    children: job.children ?? undefined,
    reason: encodeReason(job),
    inputJson: jsonOf(job.input),
    outputJson: jsonOf(job.output ?? undefined),
    progressJson: jsonOf(job.progress ?? undefined),
    ahead: job.ahead ?? undefined,
    estimatedStartAt: job.estimatedStartAt ?? undefined,
    workerId: job.workerId ?? undefined,
    startedAt: job.startedAt ?? undefined,
    finishedAt: job.finishedAt ?? undefined,
  };
}

export function decodeJob({
  inputJson,
  outputJson,
  progressJson,
  parentId,
  children,
  ...job
}: wire.Job): JobStatus {
  return {
    ...job,
    size: job.size as Size,
    state: job.state as JobState,
    reason: job.reason ? present(job.reason) : null,
    ...(parentId !== undefined && { parentId: parentId || null, children: children ?? null }),
    input: fromJson(inputJson),
    output: fromJson(outputJson) ?? null,
    progress: fromJson(progressJson) ?? null,
    errors: job.errors.map((error) =>
      present({ ...error, at: required(error.at, "at"), kind: error.kind as ErrorKind }),
    ),
    createdAt: required(job.createdAt, "created_at"),
    runAt: required(job.runAt, "run_at"),
    ahead: job.ahead ?? null,
    estimatedStartAt: job.estimatedStartAt ?? null,
    workerId: job.workerId ?? null,
    startedAt: job.startedAt ?? null,
    finishedAt: job.finishedAt ?? null,
  };
}

export function encodeEvent(event: JobEvent): wire.Event {
  const { ended } = event;
  return {
    ...event,
    reason: encodeReason(event),
    ended: ended && { ...ended, cpuMs: ended.cpuMs ?? undefined },
    lastGap: event.lastGap,
  };
}

export function decodeEvent({ ended, lastGap, ...fields }: wire.Event): JobEvent {
  const event: JobEvent = {
    ...fields,
    at: required(fields.at, "at"),
    size: fields.size as Size,
    state: fields.state as JobState,
    reason: fields.reason ? present(fields.reason) : null,
  };
  if (ended) {
    event.ended = { ...ended, outcome: ended.outcome as AttemptEnd["outcome"], cpuMs: ended.cpuMs ?? null };
  }
  if (lastGap) event.lastGap = lastGap;
  return event;
}

function encodeReason({ reason }: JobStatus | JobEvent): wire.Reason | undefined {
  return reason ? { ...reason, until: reason.until } : undefined;
}

/** A server that does not know a filter's field would ignore it, and cancel too many jobs. This state makes it refuse. */
const newerServer = "needs a newer server";

export function encodeFilter(query: JobQuery): wire.JobFilter {
  return {
    ...query,
    tenants: [...(query.tenants ?? [])],
    states: [
      ...(query.states ?? []),
      ...((query.tag ?? query.parent ?? query.worker) === undefined ? [] : [newerServer]),
    ],
    createdAfter: dateAt(query.createdAfterMs),
    createdBefore: dateAt(query.createdBeforeMs),
    finishedAfter: dateAt(query.finishedAfterMs),
    finishedBefore: dateAt(query.finishedBeforeMs),
  };
}

export function decodeFilter(filter: wire.JobFilter | undefined): JobFilter {
  if (!filter) return {};
  const { tenants, states: sent, ...rest } = filter;
  const states = sent.filter((state) => state !== newerServer);
  return present({ ...rest, tenant: unlessEmpty(tenants), state: unlessEmpty(states as JobState[]) });
}
