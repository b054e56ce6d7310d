import type { RoundResult } from "@evenkeel/core";
import { jobsToReadAhead, readyAllowance } from "@evenkeel/core/internal";
import type { OpenTransaction } from "../database/database.js";
import { fillInputs } from "./load/inputs.js";
import { readSurvey } from "./load/survey.js";
import type { Memory } from "./memory.js";
import type { MergedRequest } from "./merged-request.js";
import { unfinishedPauses } from "./pauses/pauses.js";
import { admit } from "./phases/admit.js";
import { applyReports } from "./phases/apply.js";
import { type LoadOptions, load } from "./phases/load.js";
import { type Plan, spendCredits } from "./phases/plan.js";
import { type Saved, save } from "./phases/save.js";
import type { Workspace } from "./workspace.js";

export interface Outcome {
  result: RoundResult;
  /** The job of each attempt in `result.ended`. */
  endedIds: string[];
  hasEvents: boolean;
  hasNewlyRunnable: boolean;
  hasAskedToStop: boolean;
}

/**
 * One round, up to the sending of its last statement. The next may begin then. What it returns gives the outcome, and
 * is to be called once the transaction has committed.
 */
export async function runRound(
  tx: OpenTransaction,
  memory: Memory,
  request: MergedRequest,
  options: LoadOptions,
): Promise<() => Promise<Outcome>> {
  const loaded = await load(tx, memory, request, options);
  const { workspace, survey } = loaded;
  const verdicts = applyReports(loaded, request);
  await admit(loaded);
  const plan = await spendCredits(workspace, request.credits, request.leaseMs);
  const saved = save(workspace, survey?.arrived.taken);

  const answers = Promise.all([
    saved.wakeAtMs,
    fillInputs(tx, plan.withoutInput),
    prepareNext(workspace, memory, { ...options, maxIntake: request.maxIntake }, plan, saved),
  ]);
  // The transaction itself rejects with the same error.
  answers.catch(() => {});
  const { nowMs } = workspace.ledger;
  const { ended, endedIds } = endedIn(saved);
  const hasJobsToMove = unfinishedPauses(workspace.ledger).length > 0;
  return async () => {
    const [wakeAtMs] = await answers;
    if (workspace.hasSubmitted) memory.oweSurvey(0);
    memory.wakeAtMs = Math.min(memory.wakeAtMs, wakeAtMs);
    const isBehind = memory.hasNewsAhead || memory.isScanDue || memory.wakeAtMs <= nowMs;
    const nextDueMs = Math.max(0, Math.min(memory.wakeAtMs - nowMs, memory.surveyOwedInMs));
    const result = {
      verdicts,
      assignments: plan.assignments,
      ended,
      more:
        plan.more || hasJobsToMove || (survey?.arrived.more ?? false) || isBehind || workspace.hasSubmitted,
      nextDueMs: nextDueMs === Infinity ? null : nextDueMs,
    };
    return {
      result,
      endedIds,
      hasEvents: saved.changes.length > 0,
      hasNewlyRunnable: workspace.hasNewlyRunnable,
      hasAskedToStop: workspace.hasAskedToStop,
    };
  };
}

/** Trims the ledger, and reads ahead for a later round behind this one's writes, in the same round trip. */
async function prepareNext(
  workspace: Workspace,
  memory: Memory,
  options: LoadOptions & Pick<MergedRequest, "maxIntake">,
  plan: Plan,
  saved: Saved,
) {
  const { tx, ledger } = workspace;
  if (memory.hasSurveyAhead) return;
  memory.trim(workspace, saved.accounts);
  // A round that has waited for the database has just had a survey.
  if (!options.trusts) return;
  const { maxReady, random } = memory.options;
  const jobs = jobsToReadAhead(memory.books ? plan.started : [], readyAllowance(ledger, maxReady));
  if (jobs.size > 0 || memory.isSurveyWorthwhile)
    await memory.readAhead((from) => readSurvey(tx, from, { random, most: options.maxIntake }, jobs));
}

function endedIn({ changes }: Saved): Pick<RoundResult, "ended"> & Pick<Outcome, "endedIds"> {
  const ends: RoundResult["ended"] = [];
  const endedIds: string[] = [];
  for (const { job, size, ended } of changes) {
    if (!ended) continue;
    const { account, lane } = job.share;
    ends.push({ tier: account.tier, queue: lane.queue, size, outcome: ended.outcome, slotMs: ended.slotMs });
    endedIds.push(job.id);
  }
  return { ended: ends, endedIds };
}
