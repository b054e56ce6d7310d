import { show } from "../checks/values.js";
import { EvenkeelError } from "../errors.js";

// What a bound client may not see gets these very errors, so that it cannot tell hidden from missing.

export function noSuchJob(id: string): EvenkeelError {
  const message = `There is no job ${show(id)}. It may have been deleted, or its submit has not committed.`;
  return new EvenkeelError("not_found", message, { field: "id" });
}

export function noSuchTenant(id: string): EvenkeelError {
  return new EvenkeelError("not_found", `There is no tenant ${show(id)}.`, { field: "id" });
}

export function noSuchSchedule(tenant: string, key: string): EvenkeelError {
  const message = `Tenant ${show(tenant)} has no schedule ${show(key)}.`;
  return new EvenkeelError("not_found", message, { field: "key" });
}

export function noSuchKey({ key, tenant }: { key: string; tenant: string | null }): EvenkeelError {
  const message =
    tenant === null
      ? `No global key ${show(key)} is in use. For a tenant's own key, give the tenant.`
      : `Tenant ${show(tenant)} has no key ${show(key)} in use.`;
  return new EvenkeelError("not_found", message, { field: "key" });
}
