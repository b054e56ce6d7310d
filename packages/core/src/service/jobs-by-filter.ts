import { checkBulk, checkFilter, checkJobListing } from "../checks/filter.js";
import { isFinal, type JobState, jobStates } from "../jobs/status.js";
import type { Service } from "../ports/service.js";
import type { Store } from "../ports/store.js";
import { searchesInTurn } from "./searches.js";
import { supportedQuery } from "./supported-options.js";

export function jobsByFilter(store: Store): Service["jobs"] {
  // A count has no bound on its time, so lists do not wait behind counts.
  const [lists, counts] = [searchesInTurn(), searchesInTurn()];
  return {
    async list(listing) {
      const { query, page } = checkJobListing(listing);
      return lists(query.tenants, () => store.jobs.list(supportedQuery(store, query), page));
    },
    async count(filter = {}) {
      const query = supportedQuery(store, checkFilter(filter));
      return counts(query.tenants, () => store.jobs.count(query));
    },
    cancel: bulkChange(store, "cancel"),
    retry: bulkChange(store, "retry"),
    delete: bulkChange(store, "delete"),
  };
}

// Each batch holds the scheduler lock, and rounds get their turn between two of them.
const batchSize = 500;

export type Change = "cancel" | "retry" | "delete";

const appliesTo: Record<Change, readonly JobState[]> = {
  cancel: jobStates.filter((state) => !isFinal(state)),
  retry: ["failed", "cancelled"],
  delete: jobStates.filter(isFinal),
};

function bulkChange(store: Store, change: Change): Service["jobs"]["cancel"] {
  return async (filter, options) => {
    const { query: asked, dryRun } = checkBulk(filter, options);
    const states = appliesTo[change].filter((state) => asked.states?.includes(state) ?? true);
    if (states.length === 0) return { count: 0, dryRun };
    const query = supportedQuery(store, { ...asked, states });
    if (dryRun) return { count: await store.jobs.count(query), dryRun };

    // The cursor only moves on, so a job that is retried and fails again meanwhile is not retried twice.
    let count = 0;
    let after: string | undefined;
    do {
      const { ids, next } = await store.jobs.ids(query, { after, limit: batchSize });
      if (ids.length > 0) count += (await store.changes[change](ids)).length;
      after = next ?? undefined;
    } while (after !== undefined);
    return { count, dryRun };
  };
}
