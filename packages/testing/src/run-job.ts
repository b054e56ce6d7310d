import { randomUUID } from "node:crypto";
import {
  type Assignment,
  type JobKeys,
  type JobOptions,
  type LogLine,
  limits,
  type Size,
  type Wait,
} from "@evenkeel/core";
import { defaultsBeside, keyNamesOf } from "@evenkeel/core/internal";
import {
  checkChoice,
  checkInteger,
  checkJobRequests,
  checkName,
  checkOptions,
  invalid,
  jobDefaults,
  parseInstant,
  sizes,
  toJson,
} from "@evenkeel/core/kit";
import { type Handler, type Middleware, runHandler } from "@evenkeel/worker";
import { type StepFixtures, type StepRecord, StepsInMemory } from "./steps-in-memory.js";

/**
 * Runs one attempt as a worker would, with no database: input and output go through JSON and the job's schemas.
 * A handler that throws is a result, not a rejection.
 */
export async function runJob<Input, Parsed, Output>(
  handler: Handler<Input, Parsed, Output>,
  input: NoInfer<Input>,
  options: RunJobOptions = {},
): Promise<JobRun<Output>> {
  if (typeof handler?.run !== "function" || typeof handler.definition?.name !== "string") {
    throw invalid("handler", "what handle(job, function) returns", handler);
  }
  checkOptions(options, "runJob's options", optionNames);
  const { signal, middleware, onLog } = options;
  if (signal !== undefined && !(signal instanceof AbortSignal))
    throw invalid("signal", "an AbortSignal", signal);
  const progress: unknown[] = [];
  const seen: Pick<JobRun, "progress" | "spent"> = { progress };
  let thrown: { error: unknown } | undefined;
  const job = { ...assignmentOf(handler, input, options), keys: await keysOf(handler, input, options) };
  const steps = new StepsInMemory(job, options);
  const outcome = await runHandler(handler, job, {
    onStepCall: (call) => steps.answer(call),
    signal,
    middleware,
    onLog,
    onProgress: (value) => progress.push(value),
    onSpent(spent) {
      seen.spent = Object.fromEntries(spent.map(({ key, units }) => [key, units]));
    },
    onError(error) {
      thrown = { error };
    },
  });

  Object.assign(seen, steps.record);
  switch (outcome.type) {
    case "succeeded": {
      const { output = "null", outputOmitted: reason } = outcome;
      return { outcome: "succeeded", output: JSON.parse(output), ...(reason && { reason }), ...seen };
    }
    case "snoozed": {
      const { delayMs, throttledKey } = outcome;
      return { outcome: "snoozed", delayMs, ...(throttledKey && { throttledKey }), ...seen };
    }
    case "waiting":
      return { outcome: "waiting", waits: outcome.waits.map(({ kind, name }) => ({ kind, name })), ...seen };
    case "discarded":
      return { outcome: "discarded", reason: outcome.message, ...seen };
    default: {
      return {
        outcome: "failed",
        ...(thrown ?? { error: new Error(outcome.type === "failed" ? outcome.message : outcome.type) }),
        ...seen,
      };
    }
  }
}

/** What the handler sees as `job`. Queue, size, keys and `maxAttempts` default to the job's own. */
export interface RunJobOptions extends StepFixtures, Pick<JobOptions, "rateLimits" | "concurrency"> {
  id?: string;
  /** Default: "test". */
  tenant?: string;
  queue?: string;
  size?: Size;
  /** Default: one more than `failures`. */
  attempt?: number;
  failures?: number;
  maxAttempts?: number;
  scheduledFor?: Date | string;
  /** What `job.now()` gives. Default: the real time. */
  now?: Date | string;
  signal?: AbortSignal;
  /** Runs around the handler, as in a worker. */
  middleware?: readonly Middleware[];
  /** Gets each line that the handler writes with `job.log`. */
  onLog?: (line: LogLine) => void;
}

/** `progress` has every value that the handler reported, in order. */
export type JobRun<Output = unknown> = StepRecord & {
  progress: unknown[];
  /** By key, once the handler has called `job.spent`. */
  spent?: Record<string, number>;
} /** `reason` says why the output is null, when the handler returned something that cannot be stored. */ & (
    | { outcome: "succeeded"; output: Output; reason?: string }
    /** `error` is the very value that was thrown. */
    | { outcome: "failed"; error: unknown }
    /** `throttledKey` is there after `job.throttle`. */
    | { outcome: "snoozed"; delayMs: number; throttledKey?: string }
    /** It has reached a wait that the options do not end. */
    | { outcome: "waiting"; waits: Pick<Wait, "kind" | "name">[] }
    | { outcome: "discarded"; reason: string }
  );

const optionNames = [
  ...["id", "tenant", "queue", "size", "attempt", "failures", "maxAttempts", "scheduledFor", "signal"],
  ...["middleware", "onLog", "rateLimits", "concurrency", "now", "steps", "notifications", "children"],
];

function assignmentOf({ definition }: Handler, input: unknown, options: RunJobOptions): Assignment {
  const { name, defaults } = definition;
  const count = (value: number, field: string, least: number) =>
    checkInteger(value, field, least, Number.MAX_SAFE_INTEGER);
  const failures = count(options.failures ?? 0, "failures", 0);
  return {
    jobId: checkName(options.id ?? randomUUID(), "id"),
    name,
    tenant: checkName(options.tenant ?? "test", "tenant"),
    queue: checkName(options.queue ?? defaults.queue ?? jobDefaults.queue, "queue"),
    size: checkChoice(options.size ?? defaults.size ?? jobDefaults.size, "size", sizes),
    input: toJson(input, "input", limits.inputBytes),
    attempt: count(options.attempt ?? failures + 1, "attempt", 1),
    failures,
    maxAttempts: count(
      options.maxAttempts ?? defaults.maxAttempts ?? jobDefaults.maxAttempts,
      "maxAttempts",
      1,
    ),
    timeoutMs: Number.POSITIVE_INFINITY,
    nowMs: parseInstant(options.now ?? new Date(), "now"),
    isClockStill: true,
    scheduledForMs: parseInstant(options.scheduledFor ?? new Date(), "scheduledFor"),
  };
}

async function keysOf(
  { definition }: Handler,
  input: unknown,
  options: RunJobOptions,
): Promise<JobKeys | undefined> {
  const { rateLimits, concurrency } = options;
  checkJobRequests([{ name: definition.name, tenant: "test", rateLimits, concurrency }]);
  const hasKeys = definition.defaults.rateLimits ?? definition.defaults.concurrency;
  // An input that yields no keys is bad in a way that the run itself shows, as a result.
  const own: JobOptions = hasKeys ? await defaultsBeside(definition, input, {}).catch(() => ({})) : {};
  return keyNamesOf({
    rateLimits: rateLimits ?? own.rateLimits,
    concurrency: concurrency ?? own.concurrency,
  });
}
