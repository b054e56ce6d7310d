import type { ScheduleRequest, Service } from "@evenkeel/core";
import { limits } from "@evenkeel/core";
import { onceEach } from "@evenkeel/core/internal";
import { checkBatch, checkJsonText } from "@evenkeel/core/kit";
import { decodeLimitChanges, encodeProcess, encodeSink, encodeTenant, encodeTier } from "./admin-codec.js";
import type { RequestOf, ResponseOf, UnaryCall } from "./definition.js";
import { fromJson, present, required, unlessEmpty } from "./fields.js";
import { decodeFilter, encodeEvent, encodeJob } from "./job-codec.js";
import { keyAnswers } from "./key-calls.js";
import { encodeLog } from "./log-codec.js";
import { decodeSpec, encodeSchedule } from "./spec-codec.js";
import { encodeStep } from "./step-codec.js";
import { usageAnswers } from "./usage-codec.js";

type Answer<Call extends UnaryCall> = (
  service: Service,
  request: RequestOf<Call>,
  /** Aborts when the caller has gone. */
  signal: () => AbortSignal,
) => Promise<ResponseOf<Call>>;

/** How a server answers each unary call from a service. */
export const answers: { [Call in UnaryCall]: Answer<Call> } = {
  async submit(service, { jobs, requestId }) {
    checkBatch(jobs);
    return { results: await service.submit(jobs.map(decodeSpec), { requestId }) };
  },
  getJob: async (service, { id, withoutOutlook }) =>
    encodeJob(await service.status(id, { outlook: !withoutOutlook })),
  cancelJob: async (service, { id }) => encodeJob(await service.cancel(id)),
  retryJob: async (service, { id }) => encodeJob(await service.retry(id)),
  runJobNow: async (service, { id }) => encodeJob(await service.runNow(id)),
  deleteJob: (service, { id }) => service.delete(id).then(nothing),
  getJobLog: async (service, { id, after }) => encodeLog(await service.logs(id, { after })),
  async listJobSteps(service, { id, page }) {
    const { steps, next } = await service.steps(id, page);
    return { steps: steps.map(encodeStep), next: next ?? undefined };
  },
  async notifyJob(service, { id, name, payloadJson, ...options }) {
    if (payloadJson !== undefined) checkJsonText(payloadJson, "payload", limits.stepBytes);
    return service.notify(id, name, fromJson(payloadJson), options);
  },
  awaitJob: async (service, { id, timeoutMs }, signal) =>
    encodeJob(await service.settled(id, { timeout: timeoutMs, signal: signal() })),

  async listJobs(service, { filter, page, newestFirst }) {
    const order = newestFirst ? "newest" : "oldest";
    const { jobs, next } = await service.jobs.list({ ...decodeFilter(filter), ...page, order });
    return { jobs: jobs.map(encodeJob), next: next ?? undefined };
  },
  countJobs: async (service, filter) => ({ count: await service.jobs.count(decodeFilter(filter)) }),
  cancelJobs: (service, { filter, ...options }) => service.jobs.cancel(decodeFilter(filter), options),
  retryJobs: (service, { filter, ...options }) => service.jobs.retry(decodeFilter(filter), options),
  deleteJobs: (service, { filter, ...options }) => service.jobs.delete(decodeFilter(filter), options),

  getTenant: async (service, { id }) => encodeTenant(await service.tenants.get(id)),
  async listTenants(service, { page, prefix, ids }) {
    const { tenants, next } = await service.tenants.list({ ...page, prefix, ids: unlessEmpty(ids) });
    return { tenants: tenants.map(encodeTenant), next: next ?? undefined };
  },
  setTenant: async (service, { id, limits, ...settings }) =>
    encodeTenant(await service.tenants.set(id, { ...settings, ...decodeLimitChanges(limits) })),
  deleteTenant: (service, { id, deleteUsage }) => service.tenants.delete(id, { deleteUsage }).then(nothing),
  listTiers: async (service) => ({ tiers: (await service.tiers.list()).map(encodeTier) }),
  setTier: async (service, { name, limits, ...settings }) =>
    encodeTier(await service.tiers.set(name, { ...settings, ...decodeLimitChanges(limits) })),

  listQueues: async (service) => ({ queues: await service.queues.list() }),
  pauseQueue: (service, { name }) => service.queues.pause(name),
  resumeQueue: (service, { name }) => service.queues.resume(name),

  listJobTypes: async (service) => ({ jobTypes: await service.jobTypes.list() }),
  pauseJobType: (service, { name }) => service.jobTypes.pause(name),
  resumeJobType: (service, { name }) => service.jobTypes.resume(name),

  ...keyAnswers,

  async setSchedule(service, { job, from, ...timing }) {
    const schedule = { ...decodeSpec(required(job, "job")), ...present(timing) } as ScheduleRequest;
    return encodeSchedule(await service.schedules.set(schedule, { from }));
  },
  getSchedule: async (service, { tenant, key, from }) =>
    encodeSchedule(await service.schedules.get(tenant, key, { from })),
  async listSchedules(service, { page, tenants }) {
    const { schedules, next } = await service.schedules.list({ ...page, tenant: unlessEmpty(tenants) });
    return { schedules: schedules.map(encodeSchedule), next: next ?? undefined };
  },
  deleteSchedule: (service, { tenant, key }) => service.schedules.delete(tenant, key).then(nothing),

  ...usageAnswers,

  listProcesses: async (service) => ({ processes: (await service.processes.list()).map(encodeProcess) }),
  listSinks: async (service) => ({ sinks: (await service.sinks.list()).map(encodeSink) }),
};

const encodeOnce = onceEach(encodeEvent);

/** The messages that answer `StreamEvents`. */
export async function* answerEvents(
  service: Service,
  { tenants, jobId, after }: RequestOf<"streamEvents">,
  signal: AbortSignal,
): AsyncGenerator<ResponseOf<"streamEvents">> {
  const stream = await service.events({ tenant: unlessEmpty(tenants), jobId, after, signal });
  yield { events: [], cursor: stream.start };
  for await (const { events, cursor } of stream) yield { events: events.map(encodeOnce), cursor };
}

function nothing() {
  return {};
}
