import { createHash } from "node:crypto";
import { checkBulk, checkFilter, checkJobListing, checkNames } from "../../checks/filter.js";
import { atIndex, checkBatch } from "../../checks/requests.js";
import { checkHistoryQuery, checkUsageQuery } from "../../checks/usage.js";
import { checkName, show } from "../../checks/values.js";
import { checkEventOptions } from "../../checks/waits.js";
import { EvenkeelError } from "../../errors.js";
import { isRequestId } from "../../jobs/request-id.js";
import type { JobStatus } from "../../jobs/status.js";
import type { JobRequest, Service } from "../../ports/service.js";
import { noSuchJob, noSuchSchedule, noSuchTenant } from "../not-found.js";
import { boundKeys } from "./bound-keys.js";
import { hideHolders, hideHoldersInStream } from "./lock-holders.js";

const keyedOptions = ["lock", "concurrency", "rateLimits"] as const;

/** Narrows what a client may call to its own tenants. `restrictService` refuses all that this leaves as it was. */
export function bindToTenants(service: Service, tenants: readonly string[]): Service {
  const isOwn = (tenant: string) => tenants.includes(tenant);
  const narrow = (asked: unknown, field = "tenant") =>
    asked === undefined ? tenants : checkNames(asked, field).filter(isOwn);

  async function ownJob(id: string, outlook = false): Promise<JobStatus> {
    const job = await service.status(id, { outlook });
    if (!isOwn(job.tenant)) throw noSuchJob(id);
    return job;
  }

  async function shown(job: JobStatus): Promise<JobStatus> {
    const [hidden = job] = await hideHolders([job], ownJob);
    return hidden;
  }

  // What is malformed passes on to the service, whose checks name it.
  function admit(job: Pick<JobRequest, "tenant" | (typeof keyedOptions)[number]>): void {
    if (typeof job !== "object" || job === null) return;
    if (!isOwn(checkName(job.tenant, "tenant"))) throw notBoundTo(job.tenant);
    for (const option of keyedOptions) {
      const given: unknown = job[option];
      const rules = Array.isArray(given) ? given : [given];
      const index = rules.findIndex((rule) => rule?.scope === "global");
      if (index < 0) continue;
      const field = Array.isArray(given) ? `${option}[${index}].scope` : `${option}.scope`;
      const message = `${field} cannot be "global" with a token that is bound to tenants.`;
      throw new EvenkeelError("forbidden", message, { field });
    }
  }

  function bulk(change: "cancel" | "retry"): Service["jobs"]["cancel"] {
    return async (filter, options) => {
      // Before the narrowing, after which no filter is empty.
      const { dryRun } = checkBulk(filter, options);
      const tenant = narrow(filter.tenant);
      return tenant.length > 0 ? service.jobs[change]({ ...filter, tenant }, options) : { count: 0, dryRun };
    };
  }

  return {
    ...service,
    async submit(jobs, options = {}) {
      checkBatch(jobs);
      jobs.forEach((job, index) => {
        try {
          admit(job);
        } catch (error) {
          throw jobs.length > 1 ? atIndex(error, index) : error;
        }
      });
      const { requestId } = options;
      if (!isRequestId(requestId)) return service.submit(jobs, options);
      return service.submit(jobs, { ...options, requestId: scopeRequestId(requestId, jobs) });
    },
    status: async (id, options) => shown(await ownJob(id, options?.outlook !== false)),
    cancel: async (id) => shown(await service.cancel((await ownJob(id)).id)),
    retry: async (id) => shown(await service.retry((await ownJob(id)).id)),
    runNow: async (id) => shown(await service.runNow((await ownJob(id)).id)),
    logs: async (id, options) => service.logs((await ownJob(id)).id, options),
    steps: async (id, page) => service.steps((await ownJob(id)).id, page),
    notify: async (id, ...rest) => service.notify((await ownJob(id)).id, ...rest),
    settled: async (id, options) => shown(await service.settled((await ownJob(id)).id, options)),
    async events(options) {
      const tenant = checkEventOptions(options).tenants ?? tenants;
      const other = tenant.find((id) => !isOwn(id));
      if (other !== undefined) throw notBoundTo(other);
      return hideHoldersInStream(await service.events({ ...options, tenant }));
    },
    jobs: {
      ...service.jobs,
      async list(filter = {}) {
        const tenant = narrow(checkJobListing(filter).query.tenants);
        if (tenant.length === 0) return { jobs: [], next: null };
        const { jobs, next } = await service.jobs.list({ ...filter, tenant });
        return { jobs: await hideHolders(jobs, ownJob), next };
      },
      async count(filter = {}) {
        const tenant = narrow(checkFilter(filter).tenants);
        return tenant.length > 0 ? service.jobs.count({ ...filter, tenant }) : 0;
      },
      cancel: bulk("cancel"),
      retry: bulk("retry"),
    },
    tenants: {
      ...service.tenants,
      async get(id) {
        if (!isOwn(checkName(id, "id"))) throw noSuchTenant(id);
        return service.tenants.get(id);
      },
      async list(page) {
        const ids = narrow(page?.ids, "ids");
        return ids.length > 0 ? service.tenants.list({ ...page, ids }) : { tenants: [], next: null };
      },
    },
    keys: boundKeys(service, tenants),
    async usage(query) {
      const tenant = narrow(checkUsageQuery(query).tenants);
      return tenant.length > 0 ? service.usage({ ...query, tenant }) : { rows: [], next: null };
    },
    async history(query) {
      const tenant = checkHistoryQuery(query).tenants ?? tenants;
      const other = tenant.find((id) => !isOwn(id));
      if (other !== undefined) throw notBoundTo(other);
      return service.history({ ...query, tenant });
    },
    schedules: {
      async set(schedule, options) {
        admit(schedule);
        return service.schedules.set(schedule, options);
      },
      async get(tenant, key, options) {
        if (!isOwn(checkName(tenant, "tenant"))) throw noSuchSchedule(tenant, key);
        return service.schedules.get(tenant, key, options);
      },
      async list(page) {
        const tenant = narrow(page?.tenant);
        return tenant.length > 0
          ? service.schedules.list({ ...page, tenant })
          : { schedules: [], next: null };
      },
      async delete(tenant, key) {
        if (!isOwn(checkName(tenant, "tenant"))) throw noSuchSchedule(tenant, key);
        return service.schedules.delete(tenant, key);
      },
    },
  };
}

function notBoundTo(tenant: string): EvenkeelError {
  return new EvenkeelError("forbidden", `This token is not bound to tenant ${show(tenant)}.`, {
    field: "tenant",
  });
}

// Job ids follow from the request id, so another caller's request id would otherwise lead to its jobs.
function scopeRequestId(requestId: string, jobs: readonly JobRequest[]): string {
  const owners = JSON.stringify([requestId, ...jobs.map((job) => job?.tenant)]);
  const [time] = requestId.split("-");
  return `${time}-${createHash("sha256").update(owners).digest("base64url")}`;
}
