import type { Assignment, LogLine, Outcome, SpentUnits, Tracing } from "@evenkeel/core";
import { readLine } from "@evenkeel/core/internal";
import type { Handler } from "./handle.js";
import { HandlerRun } from "./handler-run.js";
import { checkMiddleware, type Middleware } from "./middleware.js";

/**
 * Runs one handler on one job as a worker would, schemas and limits included, with no dispatcher and no
 * timeout. Only bad options reject: whatever else goes wrong is in the outcome.
 */
export function runHandler(
  handler: Handler,
  job: Assignment,
  { signal, onProgress, onSpent, onLog, onError, onStepCall, tracing, middleware }: RunHandlerOptions = {},
): Promise<Outcome> {
  return new Promise<{ outcome: Outcome; run: HandlerRun }>((resolve) => {
    const run: HandlerRun = new HandlerRun(
      handler,
      job,
      {
        progressed: (json) => onProgress?.(JSON.parse(json)),
        spent: (units) => onSpent?.(units),
        logged({ lines }) {
          for (const line of lines) onLog?.(readLine(line, job.attempt));
        },
        asked: (call, answered) => queueMicrotask(() => answered(onStepCall?.(call) ?? noSteps)),
        ended: (outcome) => resolve({ outcome, run }),
      },
      { tracing, signal, middleware: checkMiddleware(middleware), mayHaveSteps: true },
    );
  }).then(({ outcome, run }) => {
    if (run.thrown) onError?.(run.thrown.value);
    return outcome;
  });
}

export interface RunHandlerOptions {
  /** Becomes `job.signal`. */
  signal?: AbortSignal;
  onProgress?: (value: unknown) => void;
  /** Gets all that the attempt has spent, after each `job.spent`. */
  onSpent?: (units: readonly SpentUnits[]) => void;
  onLog?: (line: LogLine) => void;
  /** Gets the very value that was thrown, of which the outcome has only the text. */
  onError?: (thrown: unknown) => void;
  /** Answers the handler's step calls, in the JSON of the worker protocol. Without it, they are refused. */
  onStepCall?: (call: string) => string;
  tracing?: Tracing;
  middleware?: readonly Middleware[];
}

const noSteps = JSON.stringify({
  error: {
    code: "invalid_config",
    message: "runHandler has no onStepCall. Use runJob from @evenkeel/testing.",
  },
});
