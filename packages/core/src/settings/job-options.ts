import { parseDuration } from "../checks/duration.js";
import { invalid } from "../checks/values.js";
import { EvenkeelError } from "../errors.js";
import { type Backoff, jobDefaults, type NewJob } from "../jobs/new-job.js";
import type { JobOptions, KeyScope } from "../jobs/options.js";
import { sizes } from "../jobs/status.js";
import { limits } from "../limits.js";
import { checkFields } from "./check.js";
import { type Fields, rowsWhere, type Setting, type SettingsOf, tableOf } from "./table.js";

/** One of these words. The first is the default. */
const oneOf = (...choices: string[]): Setting => ({ type: "choice", choices, default: choices[0] });

const key: Setting = { type: "name", required: true, fromInput: true };
const limit: Setting = { type: "integer", min: 1, required: true };
const scope = oneOf(...(["tenant", "global"] satisfies KeyScope[]));

const ownSettings = {
  queue: {
    type: "name",
    default: jobDefaults.queue,
    flag: { value: "name", help: 'default: "default"' },
  },
  size: {
    type: "choice",
    choices: sizes,
    default: jobDefaults.size,
    flag: { value: "size", help: "sm, md or lg (default: sm)" },
  },
  priority: {
    type: "integer",
    min: -limits.priority,
    max: limits.priority,
    default: jobDefaults.priority,
    description: "A lower number runs first, within the tenant.",
    flag: { value: "number", help: "a lower number runs first, within the tenant (default: 0)" },
  },
  estCost: {
    type: "duration",
    maxMs: limits.estCostMs,
    keepsFraction: true,
    flag: { value: "duration", help: "the expected running time" },
  },
  delay: {
    type: "duration",
    oneOff: true,
    flag: { value: "duration", help: "run it later" },
  },
  runAt: {
    type: "instant",
    oneOff: true,
    flag: { value: "instant", help: "run it at this time, such as 2030-01-01T09:00:00Z" },
  },
  maxAttempts: {
    type: "integer",
    min: 1,
    default: jobDefaults.maxAttempts,
    flag: { value: "count", help: "default: 5" },
  },
  atMostOnce: {
    type: "boolean",
    description: "Once an attempt has started, only a manual retry runs the job again.",
    flag: { help: "once it has started, let only a manual retry run it again" },
  },
  preemptible: {
    type: "boolean",
    description: "An attempt may be stopped for another tenant. The job then runs again, with no failure.",
    flag: { help: "let it be stopped for another tenant, and run again with no failure" },
  },
  backoff: {
    type: "object",
    fields: tableOf({
      initial: { type: "duration" },
      factor: { type: "number", min: 1, max: 1_000, default: jobDefaults.backoff.factor },
      max: { type: "duration" },
    }),
    finish: fillBackoffBounds,
    flag: null,
  },
  timeout: {
    type: "duration",
    minMs: 1,
    default: jobDefaults.timeoutMs,
    flag: { value: "duration", help: "for each attempt (default: 1h)" },
  },
  idempotencyKey: {
    type: "name",
    oneOff: true,
    fromInput: true,
    flag: { value: "key", help: "a repeat with this key gives the first job" },
  },
  queueingLock: {
    type: "object",
    fields: tableOf({ key, onConflict: oneOf("keep", "replace"), maxWait: { type: "duration" } }),
    shorthand: "key",
    finish: refuseIdleMaxWait,
    fromInput: true,
    flag: { value: "key", help: "let one job with this key wait at a time" },
  },
  lock: {
    type: "object",
    fields: tableOf({ key, scope, mode: oneOf("ordered", "mutex") }),
    shorthand: "key",
    fromInput: true,
    flag: { value: "key", help: "run one job with this key at a time" },
  },
  concurrency: {
    type: "list",
    of: { type: "object", fields: tableOf({ key, limit, scope, onConflict: oneOf("block", "discard") }) },
    max: limits.keysPerJob,
    orOne: true,
    hasDistinctKeys: true,
    fromInput: true,
    description: "The job starts only while fewer than `limit` jobs hold each key.",
    flag: { value: "json", help: 'one or a list of { "key", "limit", "scope", "onConflict" }' },
  },
  rateLimits: {
    type: "list",
    of: {
      type: "object",
      fields: tableOf({
        key,
        limit,
        per: { type: "duration", minMs: 1, required: true },
        scope,
        units: { type: "number", min: 0, max: limits.count, default: 1, fromInput: true },
      }),
      finish: refuseUnitsOverLimit,
    },
    max: limits.keysPerJob,
    hasDistinctKeys: true,
    fromInput: true,
    description: "The jobs of a key that start in any period of `per` have at most `limit` units together.",
    flag: { value: "json", help: 'a list of { "key", "limit", "per", "scope", "units" }' },
  },
  tags: {
    type: "list",
    of: { type: "name" },
    max: limits.tags,
    fromInput: true,
    description: "Labels by which filters find the job.",
    flag: { value: "tags", help: "labels by which filters find it, with commas between" },
  },
} satisfies SettingsOf<Omit<JobOptions, "onFailure">>;

const { queue, size, priority, maxAttempts, timeout, backoff } = ownSettings;

export const jobOptionTable = tableOf({
  ...ownSettings,
  onFailure: {
    type: "object",
    fields: tableOf({
      name: { type: "name", required: true },
      queue,
      size,
      priority,
      maxAttempts,
      timeout,
      backoff,
    }),
    shorthand: "name",
    unwrap: fieldsOfDefinition,
    description:
      "A job to submit for the same tenant when this one fails for good, with { jobId, name, error }.",
    flag: { value: "name", help: "a job to submit when this one fails for good" },
  },
} satisfies SettingsOf<JobOptions>);

/** The job options that a schedule may carry. */
export const scheduleOptionTable = rowsWhere(jobOptionTable, (row) => !row.oneOff);

export const jobOptionNames = jobOptionTable.names as readonly (keyof JobOptions)[];

/** Options that make no sense for a job that recurs. */
export const oneOffOptions = rowsWhere(jobOptionTable, (row) => row.oneOff).names;

/** Checks the values of a job's options and fills in the defaults. The caller refuses unknown names. */
export function checkJobOptions(options: Fields, name = "", tenant = ""): NewJob {
  if (options.delay !== undefined && options.runAt !== undefined) {
    throw new EvenkeelError("invalid_input", "Give delay or runAt, not both.", { field: "runAt" });
  }
  if (options.preemptible === true && options.atMostOnce === true) {
    const message = "Give atMostOnce or preemptible, not both: a job that gives way runs again.";
    throw new EvenkeelError("invalid_input", message, { field: "preemptible" });
  }
  return checkFields(jobOptionTable, options, { name, tenant }) as Fields & NewJob;
}

/** A definition stands for its name and its defaults. Those that the option cannot carry are then refused by name. */
function fieldsOfDefinition(value: unknown): unknown {
  const { name, defaults } = Object(value) as Fields;
  return typeof defaults === "object" ? { ...defaults, name } : value;
}

/** A bound that was left out gives way to the one that was given. */
function fillBackoffBounds(backoff: Partial<Backoff>, given: Fields, field: string): void {
  const usual = jobDefaults.backoff;
  backoff.initialMs ??= Math.min(usual.initialMs, backoff.maxMs ?? Infinity);
  backoff.maxMs ??= Math.max(usual.maxMs, backoff.initialMs);
  if (given.max !== undefined) parseDuration(given.max, `${field}.max`, { minMs: backoff.initialMs });
}

/** Such a job would wait for ever. */
function refuseUnitsOverLimit({ units, limit }: Fields, _given: Fields, field: string): void {
  if (Number(units) > Number(limit)) throw invalid(`${field}.units`, `at most the limit of ${limit}`, units);
}

/** Only a replacement puts a job off, so without one `maxWait` would do nothing. */
function refuseIdleMaxWait({ onConflict, maxWaitMs }: Fields, _given: Fields, lockField: string): void {
  if (maxWaitMs === undefined || onConflict === "replace") return;
  const field = `${lockField}.maxWait`;
  throw new EvenkeelError("invalid_input", `${field} needs onConflict: "replace".`, { field });
}
