import { limits } from "../../limits.js";
import type { TenantStore } from "../../ports/store.js";

/** Those of `ids` that are no tenant, at one query for a page of them. */
export async function deletedAmong(tenants: TenantStore, ids: readonly string[]): Promise<Set<string>> {
  const deleted = new Set(ids);
  const distinct = [...deleted];
  for (let from = 0; from < distinct.length; from += limits.pageSize) {
    const page = await tenants.list({
      ids: distinct.slice(from, from + limits.pageSize),
      limit: limits.pageSize,
    });
    for (const { id } of page.tenants) deleted.delete(id);
  }
  return deleted;
}
