import type { JobRequest, Service } from "@evenkeel/core";
import { startProgress } from "../cli/progress.js";
import { workload } from "./workload.js";

export interface TierShare {
  tier: string;
  weight: number;
  jobMs: number;
  jobs: number;
  /** Fractions of all slot time. */
  entitled: number;
  measured: number;
}

export interface QuietWait {
  waitMs: number;
  /** The flood's jobs that were waiting when the quiet tenant's arrived. */
  jobsAhead: number;
  /** The least that a first-in, first-out queue would need to start them all. */
  fifoMs: number;
}

/** Gives one tenant of each tier more work than it can get through, and adds up the slot time that each gets. */
export async function measureShares(service: Service, signal: AbortSignal): Promise<TierShare[]> {
  const weights = new Map((await service.tiers.list()).map(({ name, weight }) => [name, weight]));
  const totalWeight = [...weights.values()].reduce((sum, weight) => sum + weight);
  const tiers = Object.entries(workload.jobMs).map(([tier, jobMs]) => {
    const weight = weights.get(tier) ?? 0;
    return { tier, weight, jobMs, jobs: 0, entitled: weight / totalWeight, slotMs: 0 };
  });

  // Paused, so that no tier has the workers to itself while the others still submit.
  await service.queues.pause("default");
  for (const { tier, jobMs, entitled } of tiers) {
    await service.tenants.set(tier, { tier });
    await service.submit(jobsOf(tier, Math.ceil((2 * entitled * workload.measuredMs) / jobMs), jobMs));
  }
  const events = await service.events({ signal });
  await service.queues.resume("default");

  const progress = startProgress("Five tiers, all backlogged", workload.measuredMs);
  const assignedAt = new Map<string, Date>();
  let totalMs = 0;
  for await (const batch of events) {
    for (const { jobId, tenant, state, at, ended } of batch.events) {
      if (state === "running") assignedAt.set(jobId, at);
      const tier = tiers.find(({ tier }) => tier === tenant);
      if (!tier || !ended || totalMs >= workload.measuredMs) continue;
      // A job keeps its slot from others for longer than its handler runs: from its assignment until its end is known.
      const heldMs = at.getTime() - (assignedAt.get(jobId) ?? at).getTime();
      tier.jobs += 1;
      tier.slotMs += heldMs;
      totalMs += heldMs;
    }
    progress.update(totalMs);
    if (totalMs >= workload.measuredMs) break;
  }
  progress.end();
  signal.throwIfAborted();
  for (const { tier } of tiers) await service.tenants.set(tier, { paused: true });
  return tiers.map(({ slotMs, ...tier }) => ({ ...tier, measured: slotMs / totalMs }));
}

/** Lets a diamond tenant flood the queue, and then submits one job for a free one. */
export async function measureQuietWait(service: Service, signal: AbortSignal): Promise<QuietWait> {
  const { floodJobs, floodJobMs, workers, slotsPerWorker } = workload;
  const headStart = 300;
  await service.tenants.set("flood", { tier: "diamond" });
  const events = await service.events({ tenant: "flood", signal });
  await service.submit(jobsOf("flood", floodJobs, floodJobMs));

  const progress = startProgress("A flood takes every slot  ", headStart);
  let finished = 0;
  for await (const batch of events) {
    finished += batch.events.filter(({ ended }) => ended).length;
    progress.update(finished);
    if (finished >= headStart) break;
  }
  progress.end();
  signal.throwIfAborted();

  const jobsAhead = await service.jobs.count({ tenant: "flood", state: "ready" });
  const [quiet] = await service.submit(jobsOf("quiet", 1, floodJobMs));
  const { createdAt, startedAt } = await service.settled(quiet?.id ?? "", { signal });
  return {
    waitMs: (startedAt?.getTime() ?? Number.POSITIVE_INFINITY) - createdAt.getTime(),
    jobsAhead,
    fifoMs: (jobsAhead * floodJobMs) / (workers * slotsPerWorker),
  };
}

function jobsOf(tenant: string, count: number, jobMs: number): JobRequest[] {
  return Array.from({ length: count }, () => ({ name: workload.jobName, tenant, inputJson: String(jobMs) }));
}
