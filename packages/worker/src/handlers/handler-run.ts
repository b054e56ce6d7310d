import { type Assignment, type Duration, limits, type Outcome, type Tracing } from "@evenkeel/core";
import { invalid, parseDuration, toJson, validate } from "@evenkeel/core/kit";
import type { RunObserver } from "../attempts/runner.js";
import { clean } from "./clean-text.js";
import { failure, failureOf } from "./failure.js";
import type { Handler } from "./handle.js";
import type { Job, JobVerdict } from "./job.js";
import { successWith } from "./output.js";
import { type StopCode, stopReason } from "./stop-reason.js";

/** One call of a handler in this process. It starts at once, and always ends in a later tick. */
export class HandlerRun {
  /** What the handler or its schemas threw, if anything. */
  thrown: { value: unknown } | undefined;
  readonly #observer: RunObserver;
  readonly #givenSignal: AbortSignal | undefined;
  // An AbortController costs more than all the rest of a no-op job, so it is made on first use.
  #controller: AbortController | undefined;
  #verdicts: Outcome[] | undefined;
  #hasEnded = false;
  #isOutputInvalid = false;

  constructor(handler: Handler, job: Assignment, observer: RunObserver, { tracing, signal }: RunContext) {
    this.#observer = observer;
    this.#givenSignal = signal;
    (tracing ? this.#trace(handler, job, tracing) : this.#call(handler, job)).then(
      (outcome) => this.#end(outcome),
      (value: unknown) => {
        this.thrown = { value };
        this.#end({ ...failureOf(value), ...(this.#isOutputInvalid && { invalidOutput: true }) });
      },
    );
  }

  get signal(): AbortSignal {
    if (this.#givenSignal) return this.#givenSignal;
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  stop(code: StopCode): void {
    this.#controller ??= new AbortController();
    this.#controller.abort(stopReason(code));
  }

  progress(value: unknown): void {
    if (!this.#hasEnded) this.#observer.progressed(toJson(value, "progress", limits.progressBytes) ?? "null");
  }

  decide(outcome: Outcome): JobVerdict {
    this.#verdicts ??= [];
    this.#verdicts.push(outcome);
    return outcome as unknown as JobVerdict;
  }

  async #trace(handler: Handler, job: Assignment, tracing: Tracing): Promise<Outcome> {
    return tracing.run(job, () => this.#call(handler, job));
  }

  async #call(handler: Handler, job: Assignment): Promise<Outcome> {
    const schemas = handler.definition;
    let input: unknown = job.input === undefined ? undefined : JSON.parse(job.input);
    if (schemas.input) input = await validate(schemas.input, input, "input");

    const output = await handler.run(new RunningJob(job, input, this));
    if (this.#verdicts) return this.#verdicts.find((made) => made === output) ?? notReturned(this.#verdicts);

    if (!schemas.output) return successWith(output);
    try {
      const json = toJson(await validate(schemas.output, output, "output"), "output", limits.outputBytes);
      return json === undefined ? { type: "succeeded" } : { type: "succeeded", output: json };
    } catch (error) {
      // It is thrown on, so that tracing sees the failure too.
      this.#isOutputInvalid = true;
      throw error;
    }
  }

  #end(outcome: Outcome): void {
    this.#hasEnded = true;
    this.#observer.ended(outcome);
  }
}

interface RunContext {
  tracing?: Tracing;
  /** Takes the place of the signal that `stop` aborts. */
  signal?: AbortSignal;
}

function notReturned([made]: Outcome[]): Outcome {
  const call = made?.type === "snoozed" ? "job.snooze" : "job.discard";
  return failure(
    "EvenkeelError",
    `The handler called ${call}() but did not return its result. Write "return ${call}(…)".`,
  );
}

/** Its functions come from getters so that they cost nothing unless used, and survive destructuring. */
class RunningJob implements Job {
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
  readonly #run: HandlerRun;

  constructor(job: Assignment, input: unknown, run: HandlerRun) {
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
  }

  get signal() {
    return this.#run.signal;
  }

  get progress() {
    return (value: unknown) => this.#run.progress(value);
  }

  get snooze() {
    return (delay: Duration) =>
      this.#run.decide({ type: "snoozed", delayMs: parseDuration(delay, "snooze") });
  }

  get discard() {
    return (reason: string) => {
      if (typeof reason !== "string") throw invalid("discard", "given a reason as text", reason);
      return this.#run.decide({ type: "discarded", message: clean(reason, limits.errorMessageBytes) });
    };
  }
}
