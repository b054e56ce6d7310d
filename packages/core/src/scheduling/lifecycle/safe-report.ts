import { checkJsonText } from "../../checks/json-text.js";
import { checkWaits } from "../../checks/new-steps.js";
import { messageOf } from "../../errors.js";
import type { Outcome } from "../../jobs/attempt.js";
import { errorKinds } from "../../jobs/status.js";
import { limits } from "../../limits.js";

// Workers may be written in any language, and a value that the database refuses would fail the whole round.

/** The outcome as it can be stored. One that cannot be is a failure of that job alone. */
export function safeOutcome(outcome: Outcome, cancelRequested: boolean): Outcome {
  switch (outcome.type) {
    case "succeeded":
      try {
        if (outcome.output !== undefined) checkJsonText(outcome.output, "output", limits.outputBytes);
        if (!outcome.outputOmitted) return outcome;
        return { ...outcome, outputOmitted: safeText(outcome.outputOmitted, limits.errorMessageBytes) };
      } catch (error) {
        return { ...failure("InvalidOutput", messageOf(error)), invalidOutput: true };
      }
    case "failed":
      return {
        type: "failed",
        kind: errorKinds.includes(outcome.kind) ? outcome.kind : "error",
        name: safeText(outcome.name, limits.nameBytes),
        message: safeText(outcome.message, limits.errorMessageBytes),
        stack: outcome.stack ? safeText(outcome.stack, limits.errorStackBytes) : undefined,
        invalidOutput: outcome.invalidOutput,
        noRetry: outcome.noRetry === "child_failed" ? outcome.noRetry : outcome.noRetry && "invalid_step",
      };
    case "discarded":
      return { type: "discarded", message: safeText(outcome.message, limits.errorMessageBytes) };
    case "snoozed":
      return { type: "snoozed", delayMs: withinMs(outcome.delayMs, limits.durationMs) };
    case "waiting":
      try {
        return { type: "waiting", waits: checkWaits(outcome.waits) };
      } catch (error) {
        return failure("InvalidWait", messageOf(error));
      }
    case "cancelled":
      return cancelRequested
        ? outcome
        : failure("NotCancelled", "The worker reported a cancel that nobody had asked for.");
    default:
      return outcome;
  }
}

/** Progress is advice, so a bad value is dropped. */
export function safeProgress(progress: string): string | undefined {
  try {
    checkJsonText(progress, "progress", limits.progressBytes);
    return progress;
  } catch {
    return undefined;
  }
}

/** From 0 to `maxMs`, in whole microseconds. NaN is 0. */
export function withinMs(ms: number, maxMs: number): number {
  return ms > 0 ? Math.floor(Math.min(ms, maxMs) * 1_000) / 1_000 : 0;
}

function failure(name: string, message: string): Outcome & { type: "failed" } {
  return { type: "failed", kind: "error", name, message: safeText(message, limits.errorMessageBytes) };
}

function safeText(text: string, maxBytes: number): string {
  // The trip through UTF-8 mends lone surrogates, and a character that the cut has split.
  const bytes = Buffer.from(text.slice(0, maxBytes + 1).replaceAll("\0", "\\u0000"));
  return bytes.length > maxBytes ? `${bytes.toString("utf8", 0, maxBytes - 5)}…` : bytes.toString();
}
