import { checkKeyListing, checkKeySettings, checkNamedKey, type NamedKey } from "../../checks/keys.js";
import { EvenkeelError } from "../../errors.js";
import type { Service } from "../../ports/service.js";
import { noSuchKey } from "../not-found.js";

/** The keys of these tenants alone. A global key would show, and affect, every other tenant. */
export function boundKeys(service: Service, tenants: readonly string[]): Service["keys"] {
  const isOwn = (tenant: string | null) => tenant !== null && tenants.includes(tenant);

  function admit({ tenant }: NamedKey): void {
    if (isOwn(tenant)) return;
    const message =
      "A token that is bound to tenants may change only their keys. Give one of them as tenant.";
    throw new EvenkeelError("forbidden", message, { field: "tenant" });
  }

  const pausing =
    (action: "pause" | "resume"): Service["keys"]["pause"] =>
    async (key, options) => {
      admit(checkNamedKey(key, options));
      return service.keys[action](key, options);
    };

  return {
    async list(filter) {
      const { query } = checkKeyListing(filter);
      const tenant = query.tenants?.filter(isOwn) ?? tenants;
      if (tenant.length === 0 || query.scope === "global") return { keys: [], next: null };
      return service.keys.list({ ...filter, tenant });
    },
    async get(key, options) {
      const named = checkNamedKey(key, options);
      if (!isOwn(named.tenant)) throw noSuchKey(named);
      return service.keys.get(key, options);
    },
    async set(key, settings) {
      admit(checkKeySettings(key, settings).named);
      return service.keys.set(key, settings);
    },
    pause: pausing("pause"),
    resume: pausing("resume"),
  };
}
