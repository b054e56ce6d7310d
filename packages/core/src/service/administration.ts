import { checkTenantListing } from "../checks/filter.js";
import { checkTenantDeletion } from "../checks/usage.js";
import { checkName } from "../checks/values.js";
import { EvenkeelError } from "../errors.js";
import type { Service } from "../ports/service.js";
import type { Store } from "../ports/store.js";
import { checkTenantSettings, checkTierSettings } from "../settings/tenant-settings.js";
import { jobTypeService } from "./job-types.js";
import { keyService } from "./keys.js";
import { noSuchTenant } from "./not-found.js";
import { withUsage } from "./usage.js";

export function administration(
  store: Store,
): Pick<Service, "tenants" | "tiers" | "queues" | "jobTypes" | "keys" | "processes" | "sinks"> {
  return {
    tenants: {
      async get(id) {
        const tenant = await store.tenants.get(checkName(id, "id"));
        if (!tenant) throw noSuchTenant(id);
        return tenant;
      },
      list: async (page) => store.tenants.list(checkTenantListing(page)),
      set: async (id, settings) => store.tenants.set(checkName(id, "id"), checkTenantSettings(settings)),
      async delete(id, options) {
        const usage = checkTenantDeletion(options).deleteUsage ? withUsage(store.usage, "store") : undefined;
        const wasThere = await store.tenants.delete(checkName(id, "id"));
        if (!(await usage?.erase(id)) && !wasThere) throw noSuchTenant(id);
      },
    },
    tiers: {
      list: () => store.tiers.list(),
      async set(name, settings) {
        checkName(name, "name");
        const checked = checkTierSettings(settings);
        if (checked.totalCap && !store.tiers.hasTotalCap) {
          const message = "This store cannot enforce a totalCap. Upgrade it, or cap each tenant with cap.";
          throw new EvenkeelError("invalid_input", message, { field: "totalCap" });
        }
        return store.tiers.set(name, checked);
      },
    },
    queues: {
      list: () => store.queues.list(),
      pause: async (name) => store.queues.setPaused(checkName(name, "name"), true),
      resume: async (name) => store.queues.setPaused(checkName(name, "name"), false),
    },
    jobTypes: jobTypeService(store.jobTypes, "store"),
    keys: keyService(store.keys, "store"),
    processes: { list: () => store.processes.list() },
    sinks: { list: () => store.sinks.list() },
  };
}
