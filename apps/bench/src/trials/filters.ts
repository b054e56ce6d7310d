import { openEvenkeel, toRequest } from "../contenders/evenkeel.js";
import { timeMs } from "../timing.js";
import { payloads, scaled, type Trial } from "./trial.js";

const groups = 100;
const batchJobs = 5_000;

/** Each job is tagged with its tenant's name, so that both filters match the very same jobs. */
export const fillWithTags: Trial = async (setting) => {
  const { client, takeIn, sql } = await openEvenkeel(setting);
  const jobs = scaled(setting, 1_000_000);
  for (let from = 0; from < jobs; from += batchJobs) {
    const batch = payloads(Math.min(batchJobs, jobs - from), groups, from);
    await client.submitMany(batch.map((input) => ({ ...toRequest(input), tags: [input.tenant] })));
  }
  await takeIn();
  await sql.query("vacuum analyze");
  return { jobs };
};

/**
 * The mean time of a first page and a count. The two filters take turns to go first, since that warms the cache.
 * Then that of the status of a job at the very back, which has the most work to find its place.
 */
export const timeFilters: Trial = async (setting) => {
  const { client, store } = await openEvenkeel(setting);
  const ms = { tag: 0, tenant: 0 };
  for (let group = 0; group < groups; group++) {
    for (const field of group % 2 ? (["tag", "tenant"] as const) : (["tenant", "tag"] as const)) {
      const filter = { [field]: `tenant-${group}` };
      ms[field] += await timeMs(async () => {
        await client.jobs.list(filter);
        await client.jobs.count(filter);
      });
    }
  }
  const { jobs } = await client.jobs.list({ order: "newest", limit: groups });
  const worker = { id: "idle", kind: "worker", host: "bench", pid: 1, size: "sm", slots: 1 } as const;
  await store.processes.beat([{ ...worker, queues: ["default"] }], 600_000);
  const statusMs = await timeMs(async () => {
    for (const { id } of jobs) await client.status(id);
  });
  return { tagMs: ms.tag / groups, tenantMs: ms.tenant / groups, statusMs: statusMs / jobs.length };
};
