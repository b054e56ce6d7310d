import type { Report } from "../../ports/rounds.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job } from "../ledger/records.js";
import { applyReport } from "./attempts.js";
import { move } from "./move.js";
import { isWaiting } from "./transitions.js";
import { intake } from "./waiting.js";

// A database can refuse a row for reasons that we cannot check beforehand, such as a constraint of its owner's.

const refusedName = "RefusedByDatabase";

/** The report with less of its job's own text in it, or undefined when it has none left to lose. */
export function withoutRefused(report: Report, refusal: string): Report | undefined {
  const { progress, outcome } = report;
  if (progress !== undefined) return { ...report, progress: undefined };
  const failure = (what: string) =>
    ({
      type: "failed",
      kind: "error",
      name: refusedName,
      message: `Its ${what} was not stored. ${refusal}`,
    }) as const;
  if (outcome?.type === "succeeded")
    return { ...report, outcome: { ...failure("output"), invalidOutput: true } };
  if (outcome?.type === "failed" && outcome.name !== refusedName) {
    return {
      ...report,
      outcome: { ...outcome, ...failure("error"), kind: outcome.kind, stack: undefined },
    };
  }
  if (outcome?.type === "discarded" && outcome.message)
    return { ...report, outcome: { ...outcome, message: "" } };
  return undefined;
}

/** Fails a job for good, because the database will not store its next step. */
export function failRefused(ledger: Ledger, job: Job, refusal: string): void {
  const message = `Its next step could not be stored. ${refusal}`;
  if (job.state === null) intake(ledger, job);
  if (job.lease) {
    const { workerId, slotMs } = job.lease;
    const outcome = { type: "discarded", message } as const;
    applyReport(ledger, { workerId, jobId: job.id, attempt: job.attempt, slotMs, outcome }, 0, () => false);
  } else if (isWaiting(job.state)) move(ledger, job, "failed", { cause: { code: "discarded", message } });
}
