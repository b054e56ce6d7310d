import { checkOptions } from "../checks/options.js";
import { checkName } from "../checks/values.js";
import type { JobOptions } from "../jobs/options.js";
import { resolveFunctions, standIn } from "../settings/from-input.js";
import { checkJobOptions, jobOptionNames, jobOptionTable } from "../settings/job-options.js";
import type { HasNonJson } from "./json-types.js";
import { checkSchema, type StandardSchema, validate } from "./schema.js";

// A call matches the first signature only when its input is not JSON. Editors then strike it through and show the
// note. It is no error, because such a program works for as long as it never sends that part of the input.
/**
 * @deprecated This job's input type has a part that JSON cannot carry, such as a `Date`, a `bigint`, a `Map` or a
 * `Buffer`, and a submit with such a value is refused. Send a string, and let the schema convert it: `z.coerce.date()`.
 */
export function defineJob<Input = unknown, Parsed = Input, Output = unknown>(
  name: string,
  options?: JobSchemas<Input, Parsed, Output> & JobDefaults<NoInfer<Parsed>>,
  ...none: [HasNonJson<NoInfer<Input>>] extends [never] ? [never] : []
): JobDefinition<Input, Parsed, Output>;
/**
 * Names a kind of job, with the schemas of its input and output and defaults for its options.
 * It holds no handler and no connection, so the application and the worker can both import it.
 */
export function defineJob<Input = unknown, Parsed = Input, Output = unknown>(
  name: string,
  options?: JobSchemas<Input, Parsed, Output> & JobDefaults<NoInfer<Parsed>>,
): JobDefinition<Input, Parsed, Output>;
export function defineJob<Input = unknown, Parsed = Input, Output = unknown>(
  name: string,
  options: JobSchemas<Input, Parsed, Output> & JobDefaults<NoInfer<Parsed>> = {},
): JobDefinition<Input, Parsed, Output> {
  checkName(name, "name");
  checkOptions(options, "the job's definition", ["input", "output", ...jobOptionNames]);
  const { input, output, ...defaults } = options;
  if (input !== undefined) checkSchema(input, "input");
  if (output !== undefined) checkSchema(output, "output");
  // What a function returns is checked at each submit. All that stands beside it is checked now.
  checkJobOptions(resolveFunctions(jobOptionTable, defaults, (_, setting) => standIn(setting)));
  return Object.freeze({ name, input, output, defaults: Object.freeze(defaults) });
}

/** `Input` is what a submit takes, `Parsed` what the handler gets, and `Output` what it returns. */
export interface JobDefinition<Input = unknown, Parsed = Input, Output = unknown>
  extends Readonly<JobSchemas<Input, Parsed, Output>> {
  readonly name: string;
  readonly defaults: Readonly<JobDefaults<never>>;
}

interface JobSchemas<Input, Parsed, Output> {
  input?: StandardSchema<Input, Parsed>;
  output?: StandardSchema<unknown, Output>;
}

/** Job options. `tags`, a keyed option, or its `key` or `units` alone, may be a function of the parsed input. */
export type JobDefaults<Parsed = unknown> = Omit<JobOptions, KeyedOption> & {
  [Name in KeyedOption]?: WithDerivedKey<JobOptions[Name], Parsed> | ((input: Parsed) => JobOptions[Name]);
};

type WithDerivedKey<Option, Parsed> = Option extends readonly (infer Item)[]
  ? readonly WithDerivedKey<Item, Parsed>[]
  : Option extends { key: string }
    ? { [Name in keyof Option]: Option[Name] | Derived<Name, Parsed> }
    : Option;

type Derived<Name, Parsed> = Name extends "key"
  ? (input: Parsed) => string
  : Name extends "units"
    ? (input: Parsed) => number
    : never;

type KeyedOption = "tags" | "idempotencyKey" | "queueingLock" | "lock" | "concurrency" | "rateLimits";

/** By shape, because a module may have its own copy of this package. */
export function isDefinition(value: unknown): value is JobDefinition {
  const { name, defaults } = (value ?? {}) as Partial<JobDefinition>;
  return typeof name === "string" && typeof defaults === "object";
}

/** Checks `input` against the definition's schema, and gives the defaults that are left to apply beside `given`. */
export async function defaultsBeside(
  job: JobDefinition,
  input: unknown,
  given: JobOptions,
): Promise<JobOptions> {
  const defaults = defaultsFor(job, job.input ? await validate(job.input, input, "input") : input);
  // Both say when to run, so either one replaces the other.
  if (given.runAt !== undefined) defaults.delay = undefined;
  if (given.delay !== undefined) defaults.runAt = undefined;
  return defaults;
}

/** A definition's defaults for one parsed input, with every key derived. */
export function defaultsFor(job: JobDefinition, parsed: unknown): JobOptions {
  return resolveFunctions(jobOptionTable, job.defaults, (derive) => derive(parsed));
}
