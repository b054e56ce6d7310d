import type { Assignment, Credit, RoundResult } from "@evenkeel/core";
import { keyNamesOf, Seats } from "@evenkeel/core/internal";
import { type Job, type Ledger, type Need, planRound, waitedMs } from "@evenkeel/core/scheduling";
import { clear } from "../keys/clearance.js";
import { passOffersOn } from "../keys/serve-claims.js";
import { addFirstJobs, readFirstJobs } from "../load/first-jobs.js";
import { readNextShares, takeNextShares } from "../load/next-shares.js";
import { loadTenants } from "../load/tenants.js";
import { findDetours } from "../pauses/detours.js";
import { notesOf } from "../stored-job.js";
import { loadLine } from "../tier-totals.js";
import type { Workspace } from "../workspace.js";
import { flushJobs } from "../write/flush.js";

export interface Plan extends Pick<RoundResult, "assignments" | "more"> {
  started: Job[];
  /** The assignments whose input has yet to be read. */
  withoutInput: Assignment[];
}

/** Runs the planner, and loads what it asks for. */
export async function spendCredits(
  workspace: Workspace,
  credits: readonly Credit[],
  leaseMs: number,
): Promise<Plan> {
  const { ledger } = workspace;
  const seats = ledger.tierTotals.size > 0 ? new Seats(ledger) : undefined;
  for (const need of seats?.deal(credits) ?? []) await loadLine(workspace, need);
  const planner = planRound(ledger, credits, leaseMs, seats);
  const cleared: Job[] = [];
  let step = planner.next();
  for (; !step.done; step = planner.next()) {
    if (step.value.type === "clearance") cleared.push(...step.value.jobs);
    await meet(workspace, step.value);
  }
  // A clearance rests on row locks, which end with this transaction.
  for (const job of cleared) job.clearance = undefined;
  const { started, more } = step.value;
  if (ledger.keysOnOffer.size > 0) await passOffersOn(workspace, credits, started);
  const withoutInput: Assignment[] = [];
  const assignments = started.map((job) => {
    const assignment = assignmentOf(ledger, job);
    if (job.inputBytes > 0 && assignment.job.input === undefined) withoutInput.push(assignment.job);
    notesOf(job).input = undefined;
    return assignment;
  });
  return { assignments, more, started, withoutInput };
}

async function meet(workspace: Workspace, need: Need): Promise<void> {
  const { tx } = workspace;
  if (need.type === "clearance") return clear(workspace, need.jobs);
  if (need.type === "jobs") {
    if (need.detour) return findDetours(workspace, need.detour);
    const reading = readFirstJobs(tx, need.counts);
    // The database then writes these while this process plans.
    flushJobs(workspace);
    return addFirstJobs(workspace, await reading);
  }
  const { lane, count } = need;
  const after = lane.loadedTo === "all" ? undefined : (lane.loadedTo ?? undefined);
  const rows = await readNextShares(tx, [{ queue: lane.queue, size: lane.size, count, after }]);
  await loadTenants(workspace, takeNextShares(lane, rows, count));
}

// A copy, since the next round may change the job before this one has committed.
function assignmentOf(ledger: Ledger, job: Job): Plan["assignments"][number] {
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
      input: notesOf(job).input,
      failures: job.failures,
      maxAttempts: job.maxAttempts,
      timeoutMs: job.timeoutMs,
      scheduledForMs: job.scheduledForMs,
      nowMs: ledger.nowMs,
      trace: job.rules?.trace,
      keys: keyNamesOf(job.rules),
      preemptible: job.rules?.preemptible,
    },
  };
}
