import type { Credit, RoundResult, Size } from "@evenkeel/core";
import { sizes } from "@evenkeel/core/kit";
import { type Need, type Plan, planRound, waitedMs } from "@evenkeel/core/scheduling";
import { clear } from "./keys/clearance.js";
import { loadHeads } from "./load/heads.js";
import { loadInputs } from "./load/inputs.js";
import { type LeaderPage, readLeaders, takeLeaders } from "./load/leaders.js";
import type { Workspace } from "./workspace.js";

/** Runs the planner, loading what it asks for. */
export async function dispatch(
  workspace: Workspace,
  credits: readonly Credit[],
  leaseMs: number,
): Promise<Pick<RoundResult, "assignments" | "more">> {
  const { ledger, inputs } = workspace;
  const planner = planRound(ledger, credits, leaseMs);
  let step: IteratorResult<Need, Plan> = planner.next();
  while (!step.done) {
    await meet(workspace, step.value);
    step = planner.next();
  }
  const { started, more } = step.value;
  await loadInputs(workspace, started);
  const assignments = started.map((job) => {
    const { account, lane } = job.share;
    return {
      workerId: job.lease?.workerId ?? "",
      tier: account.tier,
      waitedMs: waitedMs(ledger, job),
      prefetched: job.lease?.prefetched,
      job: {
        jobId: job.id,
        attempt: job.attempt,
        name: job.name,
        tenant: account.id,
        queue: lane.queue,
        size: lane.size,
        input: inputs.get(job.id),
        failures: job.failures,
        maxAttempts: job.maxAttempts,
        timeoutMs: job.timeoutMs,
        scheduledForMs: job.scheduledForMs,
        trace: job.rules?.trace,
      },
    };
  });
  return { assignments, more };
}

/** For every lane that the credits could serve, one share more than they could start jobs of. */
export function firstPages(credits: readonly Credit[]): LeaderPage[] {
  const pages = new Map<`${Size}${string}`, LeaderPage>();
  for (const credit of credits) {
    for (const queue of credit.queues) {
      for (const size of sizes.slice(0, sizes.indexOf(credit.size) + 1)) {
        const page = pages.get(`${size}${queue}`) ?? { queue, size, count: 1 };
        page.count += credit.count;
        pages.set(`${size}${queue}`, page);
      }
    }
  }
  return [...pages.values()];
}

async function meet(workspace: Workspace, need: Need): Promise<void> {
  if (need.type === "jobs") return loadHeads(workspace, need.counts);
  if (need.type === "clearance") return clear(workspace, need.jobs);
  const { lane, count } = need;
  const after = lane.loadedTo === "all" ? undefined : (lane.loadedTo ?? undefined);
  const rows = await readLeaders(workspace.tx, [{ queue: lane.queue, size: lane.size, count, after }]);
  await workspace.loadTenants(takeLeaders(lane, rows, count));
}
