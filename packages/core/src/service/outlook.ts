import type { JobStatus } from "../jobs/status.js";
import type { Store } from "../ports/store.js";

// These waits end by themselves, as slots and time go by.
const passing = new Set(["waiting_turn", "tenant_cap", "tenant_rate", "tier_cap"]);
// These end when somebody acts, and until then hold all of the share's jobs alike, so the job keeps its place.
const standing = new Set(["no_worker", "tenant_paused", "queue_paused"]);

/** The job with as much of its outlook as the reason for its wait leaves true. */
export async function withOutlook(store: Store, job: JobStatus): Promise<JobStatus> {
  const code = job.reason?.code ?? "";
  if (job.state !== "ready" || !store.jobs.outlook || !(passing.has(code) || standing.has(code))) return job;
  const { ahead, estimatedStartAt } = await store.jobs.outlook(job.id);
  return { ...job, ahead, estimatedStartAt: passing.has(code) ? estimatedStartAt : null };
}
