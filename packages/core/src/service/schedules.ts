import { checkScheduleListing } from "../checks/filter.js";
import { checkFrom, checkScheduleRequest } from "../checks/requests.js";
import { checkName } from "../checks/values.js";
import type { Service } from "../ports/service.js";
import type { Store } from "../ports/store.js";
import { noSuchSchedule } from "./not-found.js";
import { refuseUnsupported } from "./supported-options.js";

export function schedules(store: Store): Service["schedules"] {
  return {
    async set(request, options) {
      const schedule = checkScheduleRequest(request);
      refuseUnsupported(store, [schedule.job]);
      return store.schedules.set(schedule, checkFrom(options));
    },
    async get(tenant, key, options) {
      checkName(tenant, "tenant");
      const schedule = await store.schedules.get(tenant, checkName(key, "key"), checkFrom(options));
      if (!schedule) throw noSuchSchedule(tenant, key);
      return schedule;
    },
    list: async (page) => store.schedules.list(checkScheduleListing(page)),
    async delete(tenant, key) {
      const isDeleted = await store.schedules.delete(checkName(tenant, "tenant"), checkName(key, "key"));
      if (!isDeleted) throw noSuchSchedule(tenant, key);
    },
  };
}
