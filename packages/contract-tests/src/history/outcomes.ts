import { isFinal } from "@evenkeel/core/kit";
import type { HistoryJob, HistoryRun, Indexed, Violation } from "./records.js";
import { hasStoppedAncestor } from "./trees.js";

/** Every job has ended, for a cause that really came about. */
export function* checkOutcomes(history: Indexed): Iterable<Violation> {
  const { jobs, cancels, runsOf } = history;
  const asked = new Set(cancels);
  for (const job of jobs) {
    const { id, attempt, outputAttempt } = job;
    const runs = runsOf(id);
    const loss = lossOf(job, runs, asked.has(id) || hasStoppedAncestor(job, history));
    if (loss) yield { kind: "lost_job", message: `Job ${id} ${loss}.` };
    if (outputAttempt !== undefined && (outputAttempt !== attempt || job.state !== "succeeded")) {
      const message = `Job ${id} is ${job.state} at attempt ${attempt}, with the output of attempt ${outputAttempt}.`;
      yield { kind: "stale_write", message };
    }
    for (const run of runs.filter((run) => run.attempt > attempt)) {
      yield {
        kind: "phantom_job",
        message: `Job ${id} ran as attempt ${run.attempt}, which was never leased.`,
      };
    }
  }
}

function lossOf(job: HistoryJob, runs: readonly HistoryRun[], wasCancelled: boolean): string | undefined {
  const { state, reason, attempt, failures, maxAttempts } = job;
  if (!isFinal(state)) return `is still ${state}`;
  if (state === "succeeded" && !runs.some((run) => run.attempt === attempt && run.completed)) {
    return `succeeded, but no handler completed attempt ${attempt}`;
  }
  if (reason?.code === "attempts_exhausted" && failures < maxAttempts) {
    return `was given up after ${failures} of ${maxAttempts} attempts`;
  }
  if ((reason?.code === "requested" || reason?.code === "parent_ended") && !wasCancelled)
    return "was cancelled, and nobody asked for that";
  return undefined;
}
