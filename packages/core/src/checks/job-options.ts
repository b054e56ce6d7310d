import { EvenkeelError } from "../errors.js";
import { type Backoff, jobDefaults, type NewJob } from "../jobs/new-job.js";
import type { JobOptions, KeyScope } from "../jobs/options.js";
import { sizes } from "../jobs/status.js";
import { limits } from "../limits.js";
import { parseDuration } from "./duration.js";
import { parseInstant } from "./instant.js";
import { checkOptions } from "./options.js";
import { checkChoice, checkInteger, checkName, checkNumber } from "./values.js";

/** Checks the values of a job's options and fills in the defaults. The caller refuses unknown names. */
export function checkJobOptions(
  options: { [Name in keyof JobOptions]?: unknown },
  name = "",
  tenant = "",
): NewJob {
  const { queue, size, priority, maxAttempts, timeout, estCost, delay, runAt } = options;
  const job: NewJob = {
    name,
    tenant,
    queue: queue === undefined ? jobDefaults.queue : checkName(queue, "queue"),
    size: size === undefined ? jobDefaults.size : checkChoice(size, "size", sizes),
    priority:
      priority === undefined
        ? jobDefaults.priority
        : checkInteger(priority, "priority", -limits.priority, limits.priority),
    maxAttempts:
      maxAttempts === undefined ? jobDefaults.maxAttempts : checkInteger(maxAttempts, "maxAttempts", 1),
    timeoutMs: timeout === undefined ? jobDefaults.timeoutMs : wholeMs(timeout, "timeout", 1),
  };
  if (delay !== undefined && runAt !== undefined) {
    throw new EvenkeelError("invalid_input", "Give delay or runAt, not both.", { field: "runAt" });
  }
  if (delay !== undefined) job.delayMs = wholeMs(delay, "delay");
  if (runAt !== undefined) job.runAtMs = parseInstant(runAt, "runAt");
  if (estCost !== undefined) job.estCostMs = parseDuration(estCost, "estCost", { maxMs: limits.estCostMs });

  const { backoff, idempotencyKey, queueingLock, lock, concurrency } = options;
  if (backoff !== undefined) job.backoff = checkBackoff(backoff);
  if (idempotencyKey !== undefined) job.idempotencyKey = checkName(idempotencyKey, "idempotencyKey");
  if (queueingLock !== undefined) job.queueingLock = checkQueueingLock(queueingLock);
  if (lock !== undefined) job.lock = checkLock(lock);
  if (concurrency !== undefined) job.concurrency = checkConcurrency(concurrency);
  return job;
}

export const jobOptionNames = [
  "queue",
  "size",
  "priority",
  "estCost",
  "delay",
  "runAt",
  "maxAttempts",
  "backoff",
  "timeout",
  "idempotencyKey",
  "queueingLock",
  "lock",
  "concurrency",
] as const satisfies (keyof JobOptions)[];

/** `Math.random() * 1000` is a fair delay, and "1.1s" is not a whole number in floating point. */
export function wholeMs(value: unknown, field: string, minMs = 0): number {
  return Math.round(parseDuration(value, field, { minMs }));
}

function checkBackoff(value: unknown): Backoff {
  const { initial, factor, max } = checkOptions(value, "backoff", ["initial", "factor", "max"], "backoff.");
  const usual = jobDefaults.backoff;
  const givenMaxMs = max === undefined ? undefined : wholeMs(max, "backoff.max");
  // A bound that was left out gives way to the one that was given.
  const initialMs =
    initial === undefined
      ? Math.min(usual.initialMs, givenMaxMs ?? Infinity)
      : wholeMs(initial, "backoff.initial");
  return {
    initialMs,
    factor: factor === undefined ? usual.factor : checkNumber(factor, "backoff.factor", 1, 1_000),
    maxMs: max === undefined ? Math.max(usual.maxMs, initialMs) : wholeMs(max, "backoff.max", initialMs),
  };
}

function checkQueueingLock(value: unknown): NewJob["queueingLock"] {
  if (typeof value !== "object") return { key: checkName(value, "queueingLock"), onConflict: "keep" };
  const given = checkOptions(value, "queueingLock", ["key", "onConflict", "maxWait"], "queueingLock.");
  const { onConflict = "keep", maxWait } = given;
  const lock = {
    key: checkName(given.key, "queueingLock.key"),
    onConflict: checkChoice(onConflict, "queueingLock.onConflict", ["keep", "replace"]),
  };
  if (maxWait === undefined) return lock;
  const field = "queueingLock.maxWait";
  if (lock.onConflict === "replace") return { ...lock, maxWaitMs: wholeMs(maxWait, field) };
  throw new EvenkeelError("invalid_input", `${field} needs onConflict: "replace".`, { field });
}

const scopes: KeyScope[] = ["tenant", "global"];

function checkLock(value: unknown): NewJob["lock"] {
  if (typeof value !== "object") return { key: checkName(value, "lock"), scope: "tenant", mode: "ordered" };
  const given = checkOptions(value, "lock", ["key", "scope", "mode"], "lock.");
  const { key, scope = "tenant", mode = "ordered" } = given;
  return {
    key: checkName(key, "lock.key"),
    scope: checkChoice(scope, "lock.scope", scopes),
    mode: checkChoice(mode, "lock.mode", ["ordered", "mutex"]),
  };
}

function checkConcurrency(value: unknown): NewJob["concurrency"] {
  const given = checkOptions(value, "concurrency", ["key", "limit", "scope", "onConflict"], "concurrency.");
  const { key, limit, scope = "tenant", onConflict = "block" } = given;
  return {
    key: checkName(key, "concurrency.key"),
    limit: checkInteger(limit, "concurrency.limit", 1),
    scope: checkChoice(scope, "concurrency.scope", scopes),
    onConflict: checkChoice(onConflict, "concurrency.onConflict", ["block", "discard"]),
  };
}
