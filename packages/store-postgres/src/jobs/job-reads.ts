import type { JobReadStore } from "@evenkeel/core";
import type { Database } from "../database/database.js";
import { countJobs } from "./count-jobs.js";
import { findIds } from "./find-ids.js";
import { isJobId } from "./job-id.js";
import { loadStatuses } from "./load-statuses.js";

export function createJobReads(database: Database): JobReadStore {
  return {
    get: async (id) => (isJobId(id) ? ((await loadStatuses(database, [id])).jobs[0] ?? null) : null),
    async list(query, page) {
      const { ids, next } = await findIds(database, query, page);
      const { jobs, cutAfter } = await loadStatuses(database, ids);
      // A job may have moved on between the two reads.
      return {
        jobs: jobs.filter(({ state }) => query.states?.includes(state) ?? true),
        next: cutAfter ?? next,
      };
    },
    ids: (query, page) => findIds(database, query, { ...page, order: "oldest" }),
    count: (query) => countJobs(database, query),
  };
}
