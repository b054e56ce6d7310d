import {
  type Assignment,
  type Duration,
  type JobKeys,
  type LogLevel,
  limits,
  type Outcome,
  type SpentUnits,
} from "@evenkeel/core";
import { invalid, parseDuration } from "@evenkeel/core/kit";
import type { StepMethods } from "../steps/step-methods.js";
import { clean } from "./clean-text.js";
import type { Job, JobVerdict } from "./job.js";
import { throttled } from "./key-use.js";

/** What a job asks of the call that runs its handler. */
interface Run {
  readonly signal: AbortSignal;
  readonly steps: StepMethods;
  now(): Date;
  progress(value: unknown): void;
  spend(keys: JobKeys | undefined, spent: SpentUnits): void;
  log(level: LogLevel, message: unknown, fields: unknown): void;
  decide(outcome: Outcome): JobVerdict;
}

/** The job that a handler is given. Its functions come from getters so that they cost nothing unless used, and survive destructuring. */
export class RunningJob implements Job {
  readonly id;
  readonly name;
  readonly tenant;
  readonly queue;
  readonly size;
  readonly input;
  readonly attempt;
  readonly failures;
  readonly maxAttempts;
  readonly scheduledFor;
  readonly #run: Run;
  readonly #keys: JobKeys | undefined;
  #log: Job["log"] | undefined;

  constructor(job: Assignment, input: unknown, run: Run) {
    this.id = job.jobId;
    this.name = job.name;
    this.tenant = job.tenant;
    this.queue = job.queue;
    this.size = job.size;
    this.input = input;
    this.attempt = job.attempt;
    this.failures = job.failures;
    this.maxAttempts = job.maxAttempts;
    this.scheduledFor = new Date(job.scheduledForMs);
    this.#run = run;
    this.#keys = job.keys;
  }

  get signal() {
    return this.#run.signal;
  }

  get progress() {
    return (value: unknown) => this.#run.progress(value);
  }

  get log() {
    const at = (level: LogLevel) => (message: string, fields?: object) =>
      this.#run.log(level, message, fields);
    this.#log ??= { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
    return this.#log;
  }

  get step() {
    return this.#run.steps.step.bind(this.#run.steps) as Job["step"];
  }

  get sleep() {
    return this.#run.steps.sleep.bind(this.#run.steps) as Job["sleep"];
  }

  get waitFor() {
    return this.#run.steps.waitFor.bind(this.#run.steps) as Job["waitFor"];
  }

  get spawn() {
    return this.#run.steps.spawn.bind(this.#run.steps) as Job["spawn"];
  }

  get join() {
    return this.#run.steps.join.bind(this.#run.steps) as Job["join"];
  }

  get results() {
    return this.#run.steps.results.bind(this.#run.steps) as Job["results"];
  }

  get call() {
    return this.#run.steps.call.bind(this.#run.steps) as Job["call"];
  }

  get now() {
    return () => this.#run.now();
  }

  get snooze() {
    return (delay: Duration) =>
      this.#run.decide({ type: "snoozed", delayMs: parseDuration(delay, "snooze") });
  }

  get throttle() {
    return (key: string, delay: Duration) => this.#run.decide(throttled(this.#keys, key, delay));
  }

  get spent() {
    return (key: string, units: number) => this.#run.spend(this.#keys, { key, units });
  }

  get discard() {
    return (reason: string) => {
      if (typeof reason !== "string") throw invalid("discard", "given a reason as text", reason);
      return this.#run.decide({ type: "discarded", message: clean(reason, limits.errorMessageBytes) });
    };
  }
}
