import { EvenkeelError, type Service, type SubmitResult } from "@evenkeel/core";
import {
  checkLogOptions,
  checkNotification,
  checkStepPage,
  checkTenantDeletion,
} from "@evenkeel/core/internal";
import {
  checkBulk,
  checkFilter,
  checkFrom,
  checkJobListing,
  checkJobRequests,
  checkName,
  checkScheduleListing,
  checkScheduleRequest,
  checkSubmitOptions,
  checkTenantListing,
  checkTenantSettings,
  checkTierSettings,
  newRequestId,
} from "@evenkeel/core/kit";
import { decodeProcess, decodeSink, decodeTenant, decodeTier, encodeLimitChanges } from "./admin-codec.js";
import { Connection, type ConnectionOptions } from "./connection.js";
import { dateAt } from "./fields.js";
import { decodeJob, encodeFilter } from "./job-codec.js";
import { JobReader } from "./job-reader.js";
import { remoteKeys } from "./key-calls.js";
import { decodeLog } from "./log-codec.js";
import { remoteEvents, remoteSettled } from "./remote-waits.js";
import { decodeSchedule, encodeRequest } from "./spec-codec.js";
import { decodeStep } from "./step-codec.js";
import { remoteUsage } from "./usage-codec.js";

/**
 * A dispatcher's service over gRPC. Arguments are checked here as well as there, because protobuf would
 * silently drop an unknown option and round a bad number.
 */
export function createGrpcService(options: ConnectionOptions): Service & { close(): void } {
  const connection = new Connection(options);
  const call = connection.call.bind(connection);
  const current = new JobReader(connection, "now");
  const plain = new JobReader(connection, "now", { outlook: false });
  const finished = new JobReader(connection, "finished");

  return {
    async submit(requests, submitOptions) {
      const { tx, requestId = newRequestId() } = checkSubmitOptions(submitOptions);
      if (tx) throw noTransaction("submit");
      const jobs = checkJobRequests(requests).map((job, index) => encodeRequest(job, requests[index]));
      const extraMs = jobs.reduce((sum, job) => sum + 1 + (job.inputJson?.length ?? 0) / slowBytesPerMs, 0);
      const { results } = await call("submit", { jobs, requestId }, "repeatable", { extraMs });
      return results as SubmitResult[];
    },
    status: async (id, options) => (options?.outlook === false ? plain : current).read(checkName(id, "id")),
    cancel: async (id) => decodeJob(await call("cancelJob", byId(id), "repeatable")),
    retry: async (id) => decodeJob(await call("retryJob", byId(id), "change")),
    runNow: async (id) => decodeJob(await call("runJobNow", byId(id), "change")),
    delete: async (id) => void (await call("deleteJob", byId(id), "change")),
    logs: async (id, logOptions) =>
      decodeLog(await call("getJobLog", { ...byId(id), ...checkLogOptions(logOptions) }, "read")),
    async steps(id, page) {
      const { steps, next = null } = await call(
        "listJobSteps",
        { ...byId(id), page: checkStepPage(page) },
        "read",
      );
      return { steps: steps.map(decodeStep), next };
    },
    async notify(id, name, payload, notifyOptions) {
      const {
        notification,
        tx,
        requestId = newRequestId(),
      } = checkNotification(id, name, payload, notifyOptions);
      if (tx) throw noTransaction("notify");
      const { payload: payloadJson, idempotencyKey } = notification;
      const request = { id, name, payloadJson, idempotencyKey, requestId };
      return (await call("notifyJob", request, "repeatable")) as { outcome: "created" | "duplicate" };
    },
    settled: (id, waitOptions) => remoteSettled(finished, id, waitOptions),
    events: (eventOptions) => remoteEvents(connection, eventOptions),
    jobs: remoteJobs(call),
    tenants: remoteTenants(call),
    keys: remoteKeys(call),
    schedules: remoteSchedules(call),
    tiers: {
      list: async () => (await call("listTiers", {}, "read")).tiers.map(decodeTier),
      async set(name, settings) {
        const checked = checkTierSettings(settings);
        const request = { ...byName(name), ...checked, limits: encodeLimitChanges(checked) };
        return decodeTier(await call("setTier", request, "repeatable"));
      },
    },
    queues: {
      list: async () => (await call("listQueues", {}, "read")).queues,
      pause: async (name) => call("pauseQueue", byName(name), "repeatable"),
      resume: async (name) => call("resumeQueue", byName(name), "repeatable"),
    },
    jobTypes: {
      list: async () => (await call("listJobTypes", {}, "read")).jobTypes,
      pause: async (name) => call("pauseJobType", byName(name), "repeatable"),
      resume: async (name) => call("resumeJobType", byName(name), "repeatable"),
    },
    ...remoteUsage(call),
    processes: { list: async () => (await call("listProcesses", {}, "read")).processes.map(decodeProcess) },
    sinks: { list: async () => (await call("listSinks", {}, "read")).sinks.map(decodeSink) },
    close: () => connection.close(),
  };
}

/** A large batch gets the time that a slow link needs for it. */
const slowBytesPerMs = 1_000;
/** A change by filter goes through its jobs in batches, and may have millions. */
const bulkMs = 3_600_000;

function noTransaction(verb: string): EvenkeelError {
  const message = `tx cannot cross gRPC. To ${verb} in a transaction, use createClient({ store }).`;
  return new EvenkeelError("invalid_input", message, { field: "tx" });
}

const byId = (id: string) => ({ id: checkName(id, "id") });
const byName = (name: string) => ({ name: checkName(name, "name") });
const byKey = (tenant: string, key: string) => ({
  tenant: checkName(tenant, "tenant"),
  key: checkName(key, "key"),
});

function remoteJobs(call: Connection["call"]): Service["jobs"] {
  function bulk(name: "cancelJobs" | "retryJobs" | "deleteJobs"): Service["jobs"]["cancel"] {
    return async (filter, options) => {
      const { query, dryRun } = checkBulk(filter, options);
      const request = { filter: encodeFilter(query), dryRun, all: options?.all ?? false };
      return call(name, request, dryRun ? "read" : "change", { extraMs: dryRun ? 0 : bulkMs });
    };
  }
  return {
    async list(filter) {
      const { query, page } = checkJobListing(filter);
      const request = { filter: encodeFilter(query), page, newestFirst: page.order === "newest" };
      const { jobs, next = null } = await call("listJobs", request, "read");
      return { jobs: jobs.map(decodeJob), next };
    },
    count: async (filter = {}) => (await call("countJobs", encodeFilter(checkFilter(filter)), "read")).count,
    cancel: bulk("cancelJobs"),
    retry: bulk("retryJobs"),
    delete: bulk("deleteJobs"),
  };
}

function remoteTenants(call: Connection["call"]): Service["tenants"] {
  return {
    get: async (id) => decodeTenant(await call("getTenant", byId(id), "read")),
    async list(listing) {
      const { prefix = "", ids = [], ...page } = checkTenantListing(listing);
      const { tenants, next = null } = await call("listTenants", { page, prefix, ids }, "read");
      return { tenants: tenants.map(decodeTenant), next };
    },
    async set(id, settings) {
      const checked = checkTenantSettings(settings);
      const request = { ...byId(id), ...checked, limits: encodeLimitChanges(checked) };
      return decodeTenant(await call("setTenant", request, "repeatable"));
    },
    delete: async (id, options) =>
      void (await call("deleteTenant", { ...byId(id), ...checkTenantDeletion(options) }, "change")),
  };
}

function remoteSchedules(call: Connection["call"]): Service["schedules"] {
  return {
    async set(schedule, options) {
      const { job, ...timing } = checkScheduleRequest(schedule);
      const request = {
        ...timing,
        job: encodeRequest(job, schedule),
        from: dateAt(checkFrom(options).fromMs),
      };
      return decodeSchedule(await call("setSchedule", request, "repeatable"));
    },
    async get(tenant, key, options) {
      const request = { ...byKey(tenant, key), from: dateAt(checkFrom(options).fromMs) };
      return decodeSchedule(await call("getSchedule", request, "read"));
    },
    async list(listing) {
      const { tenants = [], ...page } = checkScheduleListing(listing);
      const { schedules, next = null } = await call("listSchedules", { page, tenants }, "read");
      return { schedules: schedules.map(decodeSchedule), next };
    },
    delete: async (tenant, key) => void (await call("deleteSchedule", byKey(tenant, key), "change")),
  };
}
