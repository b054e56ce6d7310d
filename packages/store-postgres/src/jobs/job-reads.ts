import type { JobReadStore, JobStatus } from "@evenkeel/core";
import { gather, later } from "@evenkeel/core/internal";
import { isOutage } from "@evenkeel/core/kit";
import type { Database } from "../database/database.js";
import { countJobs } from "./count-jobs.js";
import { findIds } from "./find-ids.js";
import { glanceAt } from "./glance.js";
import { isJobId } from "./job-id.js";
import { loadStatuses } from "./load-statuses.js";
import { loadOutlooks } from "./outlook/outlooks.js";

export function createJobReads(database: Database): JobReadStore {
  // Thousands of waits may want their jobs at the same moment, and a statement for each would crowd out the rounds.
  const get = gather({ send: (ids: string[]) => loadEach(database, ids), most: 250, isEveryones: isOutage });
  const outlook = gather({
    send: (ids: string[]) => loadOutlooks(database, ids),
    most: 250,
    isEveryones: isOutage,
  });
  const glance = gather({
    send: (ids: string[]) => glanceAt(database, ids),
    most: 1_000,
    isEveryones: isOutage,
  });
  return {
    outlook,
    glance: async (id) => (isJobId(id) ? glance(id) : null),
    canFindByWorker: true,
    get: async (id) => (isJobId(id) ? get(id) : null),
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

/** The jobs come in the order of the ids, until their bytes end the page. So only one that was passed over is missing. */
async function loadEach(database: Database, ids: string[]): Promise<(JobStatus | null | typeof later)[]> {
  const { jobs } = await loadStatuses(database, ids);
  let next = 0;
  return ids.map((id) => {
    const job = jobs[next];
    if (!job) return next === 0 ? null : later;
    if (job.id !== id) return null;
    next++;
    return job;
  });
}
