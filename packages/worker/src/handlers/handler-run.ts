import {
  type Assignment,
  EvenkeelError,
  type JobKeys,
  type LogLevel,
  limits,
  type Outcome,
  type SpentUnits,
  type Tracing,
} from "@evenkeel/core";
import { toJson, validate } from "@evenkeel/core/kit";
import type { RunObserver } from "../attempts/runner.js";
import { logLine } from "../logs/log-line.js";
import { noRetryOf } from "../steps/final-errors.js";
import { StepMethods } from "../steps/step-methods.js";
import { StepRunner } from "../steps/step-runner.js";
import { failureOf, timedOut } from "./failure.js";
import type { Handler } from "./handle.js";
import type { Job, JobVerdict } from "./job.js";
import { withSpent } from "./key-use.js";
import { type Middleware, throughMiddleware } from "./middleware.js";
import { successWith } from "./output.js";
import { RunningJob } from "./running-job.js";
import { isFailure, type StopCode, type StopReason, stopReason } from "./stop-reason.js";
import { asVerdict, isJobVerdict } from "./verdict.js";

/** One call of a handler in this process. It starts at once, and always ends in a later tick. */
export class HandlerRun {
  /** What the handler or its schemas threw, if anything. */
  thrown: { value: unknown } | undefined;
  readonly #observer: RunObserver;
  readonly #givenSignal: AbortSignal | undefined;
  // An AbortController costs more than all the rest of a no-op job, so it is made on first use.
  #controller: AbortController | undefined;
  #verdicts: Outcome[] | undefined;
  #spent: SpentUnits[] | undefined;
  readonly #middleware: readonly Middleware[] | undefined;
  readonly #job: Assignment;
  readonly #context: RunContext;
  readonly #startedAt = performance.now();
  #steps: StepMethods | undefined;
  /** Stands in for the handler's return. */
  #resolve: ((result: unknown) => void) | undefined;
  #interruption: Outcome | undefined;
  #hasEnded = false;
  #isOutputInvalid = false;

  constructor(handler: Handler, job: Assignment, observer: RunObserver, context: RunContext) {
    const { tracing, signal, middleware } = context;
    this.#middleware = middleware;
    this.#job = job;
    this.#context = context;
    this.#observer = observer;
    this.#givenSignal = signal;
    (tracing ? this.#trace(handler, job, tracing) : this.#call(handler, job)).then(
      (outcome) => this.#end(outcome),
      (value: unknown) => {
        this.thrown = { value };
        const noRetry = this.#steps && noRetryOf(value);
        this.#end({
          ...failureOf(value),
          ...(this.#isOutputInvalid && { invalidOutput: true }),
          ...(noRetry && { noRetry }),
        });
      },
    );
  }

  get signal(): AbortSignal {
    if (this.#givenSignal) return this.#givenSignal;
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  get isHandlerRunning(): boolean {
    return this.#resolve !== undefined;
  }

  /** Made on first use, so that a job without steps pays nothing for them. */
  get steps(): StepMethods {
    if (this.#steps) return this.#steps;
    const { tracing, mayHaveSteps = this.#job.attempt > 1 } = this.#context;
    this.#steps = new StepMethods(new StepRunner(this, mayHaveSteps), { tracing, trace: this.#job.trace });
    if (this.#hasEnded) this.#steps.runner.close();
    return this.#steps;
  }

  ask(call: string, answered: (answer: string) => void): void {
    this.#observer.asked(call, answered);
  }

  stepped(): void {
    this.#observer.stepped?.();
  }

  giveWayAtStep(isAsked: boolean): void {
    this.#steps?.runner.giveWay(isAsked);
  }

  giveUpCalls(): boolean {
    return this.#steps?.runner.giveUpCalls() ?? false;
  }

  now(): Date {
    const { nowMs, isClockStill } = this.#job;
    if (nowMs === undefined) return new Date();
    return new Date(isClockStill ? nowMs : nowMs + performance.now() - this.#startedAt);
  }

  stop(code: StopCode): void {
    this.#controller ??= new AbortController();
    this.#controller.abort(stopReason(code));
  }

  progress(value: unknown): void {
    if (!this.#hasEnded) this.#observer.progressed(toJson(value, "progress", limits.progressBytes) ?? "null");
  }

  spend(keys: JobKeys | undefined, spent: SpentUnits): void {
    this.#spent = withSpent(keys, this.#spent, spent);
    if (!this.#hasEnded) this.#observer.spent(this.#spent);
  }

  log(level: LogLevel, message: unknown, fields: unknown): void {
    if (!this.#hasEnded) this.#observer.logged({ lines: [logLine(level, message, fields)], dropped: 0 });
  }

  decide(outcome: Outcome): JobVerdict {
    this.#verdicts ??= [];
    this.#verdicts.push(outcome);
    return asVerdict(outcome);
  }

  /**
   * Ends the attempt although the handler has not returned, as a wait does. Middleware gets the outcome as a verdict,
   * so its clean-up runs, and nothing that it returns can turn unfinished work into a success.
   */
  interrupt(outcome: Outcome): void {
    if (!this.#resolve) return;
    this.#interruption = outcome;
    this.#resolve(asVerdict(outcome));
    this.#resolve = undefined;
  }

  async #trace(handler: Handler, job: Assignment, tracing: Tracing): Promise<Outcome> {
    return tracing.run(job, async () => {
      const outcome = await this.#call(handler, job);
      // An attempt that is past its timeout fails whatever the handler returns, and its span must say the same.
      const reason: Partial<StopReason> | undefined = this.#controller?.signal.reason;
      return reason?.code === "timeout" ? timedOut(job) : outcome;
    });
  }

  async #call(handler: Handler, job: Assignment): Promise<Outcome> {
    const schema = handler.definition.input;
    let input: unknown = job.input === undefined ? undefined : JSON.parse(job.input);
    let refusal: { error: unknown } | undefined;
    try {
      if (schema) input = await validate(schema, input, "input");
    } catch (error) {
      refusal = { error };
    }
    const running = new RunningJob(job, input, this);
    // A refused input is thrown from where the handler would run, so that middleware sees that failure too.
    const run = () => (refusal ? Promise.reject(refusal.error) : this.#interruptibly(handler, running));
    if (this.#middleware?.length) return this.#callThrough(this.#middleware, handler, running, run);
    return this.#outcomeOf(handler, await run());
  }

  #interruptibly(handler: Handler, job: Job): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#resolve = resolve;
      Promise.resolve(handler.run(job)).then(
        (result) => this.#settle(resolve, result, isJobVerdict(result) ? undefined : reject),
        (error: unknown) => this.#settle(reject, error),
      );
    });
  }

  /** `fail` is given for a success, which the error of a step that nobody awaited turns into a failure. */
  #settle(settle: (value: unknown) => void, value: unknown, fail?: (error: unknown) => void): void {
    if (this.#steps && this.#resolve) {
      this.#steps.runner.drain(fail !== undefined, (unseen) => {
        this.#resolve = undefined;
        if (unseen) fail?.(unseen.error);
        else settle(value);
      });
      return;
    }
    this.#resolve = undefined;
    settle(value);
  }

  async #callThrough(
    middleware: readonly Middleware[],
    handler: Handler,
    job: Job,
    run: () => Promise<unknown>,
  ): Promise<Outcome> {
    let stopped: { error: unknown } | undefined;
    let handlersVerdict: Outcome | undefined;
    const result = await throughMiddleware(middleware, job, async () => {
      try {
        const result = await run();
        // This throws for an output that its schema refuses, which middleware must see like any other failure.
        const outcome = await this.#outcomeOf(handler, result);
        if (outcome === result) handlersVerdict = outcome;
        return result;
      } catch (error) {
        if (!this.signal.aborted || isFailure(this.signal.reason)) throw error;
        stopped = { error };
        return asVerdict({ type: "stopped" });
      } finally {
        // What the handler decided is settled. From here on, only a middleware can forget to return a verdict.
        this.#verdicts = undefined;
      }
    });
    // The attempt knows why it asked the handler to stop, and turns this error into the outcome for that.
    if (stopped) throw stopped.error;
    this.#isOutputInvalid = false;
    return handlersVerdict && result === handlersVerdict ? handlersVerdict : this.#outcomeOf(handler, result);
  }

  /** It makes a promise only for a schema, since promises are much of what a quick job costs. */
  #outcomeOf({ definition: schemas }: Handler, output: unknown): Outcome | Promise<Outcome> {
    if (this.#interruption) return this.#interruption;
    if (this.#verdicts) {
      const verdict = this.#verdicts.find((made) => made === output);
      if (!verdict) throw notReturned(this.#verdicts);
      return verdict;
    }

    return schemas.output ? this.#checkedSuccess(schemas.output, output) : successWith(output);
  }

  async #checkedSuccess(
    schema: NonNullable<Handler["definition"]["output"]>,
    output: unknown,
  ): Promise<Outcome> {
    try {
      const json = toJson(await validate(schema, output, "output"), "output", limits.outputBytes);
      return json === undefined ? { type: "succeeded" } : { type: "succeeded", output: json };
    } catch (error) {
      // It is thrown on, so that tracing sees the failure too.
      this.#isOutputInvalid = true;
      throw error;
    }
  }

  #end(outcome: Outcome): void {
    this.#hasEnded = true;
    this.#steps?.runner.close();
    this.#observer.ended(outcome);
  }
}

interface RunContext {
  tracing?: Tracing;
  middleware?: readonly Middleware[];
  /** Takes the place of the signal that `stop` aborts. */
  signal?: AbortSignal;
  /** Default: on any attempt but the first. */
  mayHaveSteps?: boolean;
}

function notReturned([made]: Outcome[]): EvenkeelError {
  let call = "job.discard";
  if (made?.type === "snoozed") call = made.throttledKey === undefined ? "job.snooze" : "job.throttle";
  return new EvenkeelError(
    "invalid_input",
    `The handler called ${call}() but did not return its result. Write "return ${call}(…)".`,
  );
}
