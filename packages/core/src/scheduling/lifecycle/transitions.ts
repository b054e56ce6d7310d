import type { Outcome } from "../../jobs/attempt.js";
import { type Backoff, jobDefaults } from "../../jobs/new-job.js";
import type { JobState } from "../../jobs/status.js";
import { limits } from "../../limits.js";
import type { JobRecord } from "../ledger/records.js";
import { type Cause, worded } from "./cause.js";

const waiting: readonly JobState[] = ["scheduled", "ready", "blocked"];

const nextStates: Record<JobState | "arrived", readonly JobState[]> = {
  arrived: [...waiting, "cancelled"],
  // A waiting job fails only when the database refuses its row.
  scheduled: [...waiting, "failed", "cancelled"],
  blocked: [...waiting, "failed", "cancelled"],
  ready: [...waiting, "running", "failed", "cancelled"],
  running: [...waiting, "succeeded", "failed", "cancelled"],
  succeeded: [],
  // By a manual retry, which a queueing twin may supersede at once.
  failed: [...waiting, "cancelled"],
  cancelled: [...waiting, "cancelled"],
};

export function mayMove(from: JobState | null, to: JobState): boolean {
  return nextStates[from ?? "arrived"].includes(to);
}

export function isWaiting(state: JobState | null): state is "scheduled" | "ready" | "blocked" {
  return state === "ready" || state === "scheduled" || state === "blocked";
}

export type Transition =
  | { to: "succeeded" | "failed" | "cancelled"; cause: Cause | null }
  | { to: "waiting"; delayMs: number; cause: Cause | null };

type Running = Pick<JobRecord, "cancelRequested" | "failures" | "maxAttempts" | "rules" | "unknownSinceMs">;

/**
 * Where a running job goes when its attempt ends. `jitter` is from 0 to 1. `isUntouched` says that no worker has
 * reported spending any time on the attempt.
 */
export function afterAttempt(
  job: Running,
  outcome: Outcome,
  nowMs: number,
  jitter: number,
  isUntouched = false,
): Transition {
  const next = byOutcome(job, outcome, nowMs, jitter);
  if (next.to !== "waiting" || !job.rules?.atMostOnce) return next;
  // The job may wait again only when its handler is known not to have run. A lost lease proves nothing either way.
  if (outcome.type === "unknown_handler" || (outcome.type === "returned" && isUntouched)) return next;
  const how =
    { snoozed: "Its handler snoozed it", waiting: "Its handler began a wait", failed: "It failed" }[
      outcome.type as string
    ] ?? "Its worker stopped it partway";
  const message = `${how}. It runs at most once, so only a manual retry runs it again.`;
  return { to: "failed", cause: { code: "at_most_once", message } };
}

function byOutcome(job: Running, outcome: Outcome, nowMs: number, jitter: number): Transition {
  if (outcome.type === "succeeded") {
    const message = outcome.outputOmitted;
    return { to: "succeeded", cause: message ? { code: "output_omitted", message } : null };
  }
  if (job.cancelRequested) return { to: "cancelled", cause: { code: "requested" } };
  switch (outcome.type) {
    case "failed": {
      if (outcome.invalidOutput) return { to: "failed", cause: { code: "invalid_output" } };
      if (outcome.noRetry) return { to: "failed", cause: worded(outcome.noRetry) };
      if (job.failures + 1 >= job.maxAttempts) return { to: "failed", cause: { code: "attempts_exhausted" } };
      const delayMs = backoffMs(job.rules?.backoff ?? jobDefaults.backoff, job.failures, jitter);
      return { to: "waiting", delayMs, cause: { code: "backoff" } };
    }
    case "discarded":
      return { to: "failed", cause: { code: "discarded", message: outcome.message || undefined } };
    case "snoozed":
      return { to: "waiting", delayMs: outcome.delayMs, cause: { code: "snoozed" } };
    case "unknown_handler": {
      const cause = { code: "unknown_handler" } as const;
      const unknownForMs = nowMs - (job.unknownSinceMs ?? nowMs);
      if (unknownForMs >= limits.unknownHandlerMs) return { to: "failed", cause };
      // Soon at first, for a rolling deploy; at most a minute apart after that.
      return { to: "waiting", delayMs: Math.min(60_000, 1_000 + unknownForMs / 2) * (1 - jitter / 4), cause };
    }
    case "waiting":
    case "cancelled":
    case "returned":
      return { to: "waiting", delayMs: 0, cause: null };
  }
}

/** Jitter adds up to a quarter, so that no retry comes sooner than it was asked to, and none after `maxMs`. */
export function backoffMs(
  { initialMs, factor, maxMs }: Backoff,
  earlierFailures: number,
  jitter: number,
): number {
  if (initialMs === 0) return 0;
  return Math.min(maxMs, initialMs * factor ** earlierFailures * (1 + jitter / 4));
}
