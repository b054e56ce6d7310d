import { EvenkeelError, type Outcome, type Wait } from "@evenkeel/core";
import type { StepCall, StepReplies, StepRequest } from "@evenkeel/core/internal";
import { failure } from "../handlers/failure.js";
import { asFinal } from "./final-errors.js";
import { enclosingStep, refuseNesting, withinStep } from "./nesting.js";
import { StepGate } from "./step-gate.js";
import { StepLine } from "./step-line.js";
import { type StepKey, StoredSteps } from "./stored-steps.js";
import { WatchedPromise } from "./watched-promise.js";

/** What a step runner needs of the attempt that it belongs to. */
export interface StepHost {
  readonly signal: AbortSignal;
  /** False in middleware, before the handler and after it. */
  readonly isHandlerRunning: boolean;
  ask(call: string, answered: (answer: string) => void): void;
  /** The first step that was not stored has begun. */
  stepped(): void;
  interrupt(outcome: Outcome): void;
}

/** One call by the handler, such as `job.step("list")`, and the promise that it got. */
export interface Operation {
  readonly label: string;
  promise?: WatchedPromise<unknown>;
  isSpawn?: boolean;
  /** The name of the notification that it has asked the store for. */
  notification?: string;
}

/** The error of a call that the handler never awaited, if there was one. */
type DrainEnd = (unseen?: { error: unknown }) => void;

interface UntriedWait {
  operation: Operation;
  step: StepRequest;
  resolve(value: Promise<string | undefined>): void;
}

/** So that their outcome fits in one frame. */
const maxWaits = 10_000;

/** Runs one attempt's steps, and ends the attempt once the handler has nothing to do but wait. */
export class StepRunner {
  readonly #host: StepHost;
  readonly #line: StepLine;
  readonly #stored = new StoredSteps();
  /** Undefined until the first step, unless nothing can have been stored. */
  #loading: Promise<void> | undefined;
  /** Steps that are running, and calls that have no answer yet. */
  readonly #inFlight = new Set<{ operation: Operation }>();
  readonly #gate = new StepGate(this.#inFlight);
  #hasStepped = false;
  readonly #untried = new Set<UntriedWait>();
  /** The wait of a race that was tried last. */
  #rival: Operation | undefined;
  readonly #waiting: { operation: Operation; wait: Wait }[] = [];
  /** Calls whose promise is awaited inside a step, with that step's label. */
  readonly #awaitedInSteps = new Map<Operation, string>();
  /** The handler has ended, and its attempt waits for steps in flight. */
  #draining: { isDone: boolean; end: DrainEnd } | undefined;
  /** Calls that failed before anybody had waited for them. */
  readonly #unseen: { operation: Operation; error: unknown }[] = [];
  #hasInterrupted = false;
  #isClosed = false;
  #check: NodeJS.Immediate | undefined;

  constructor(host: StepHost, mayHaveSteps: boolean) {
    this.#host = host;
    this.#line = new StepLine(host.ask.bind(host), host.signal);
    if (!mayHaveSteps) this.#loading = Promise.resolve();
    host.signal.addEventListener("abort", this.#releaseHeld);
  }

  /** Every call of the handler's that stores something starts here. */
  operation<Value>(label: string, work: (operation: Operation) => Promise<Value>): Promise<Value> {
    const operation: Operation = { label };
    const start = async () => {
      refuseNesting(this, label);
      return this.#isClosed || this.#draining ? never() : work(operation);
    };
    const promise = WatchedPromise.of(start(), () => {
      const outer = enclosingStep(this);
      if (outer !== undefined) this.#awaitedInSteps.set(operation, outer);
      this.#checkSoon();
    });
    // A handler may start several calls and await them in turn, and a later one's failure must not end the process.
    promise.catchUnwatched((error) => {
      if (!promise.wasTouched) this.#unseen.push({ operation, error });
    });
    operation.promise = promise;
    return promise;
  }

  /** The JSON of a step that an earlier attempt stored, which comes when it is its turn. */
  async find(
    operation: Operation,
    key: StepKey,
  ): Promise<{ value: Promise<string | undefined> } | undefined> {
    this.#loading ??= this.#stored.load(this.#line, operation.label).catch((error: unknown) => {
      this.#loading = undefined;
      throw error;
    });
    await this.#track(operation, this.#loading);
    const value = this.#stored.take(key);
    return value && { value };
  }

  /** Whether an earlier attempt began this wait, and so fixed its time. It is known once `find` has answered. */
  hasBegun(key: StepKey): boolean {
    return this.#stored.hasBegun(key);
  }

  /**
   * This is where a step begins that is not stored: `produce` is the handler's function. An attempt that must stop
   * does so here, and loses nothing.
   */
  async begin<Value>(operation: Operation, produce: () => Value | PromiseLike<Value>): Promise<Value> {
    if (this.#isClosed) return never();
    this.#host.signal.throwIfAborted();
    if (this.#gate.isClosed && this.#host.isHandlerRunning && !this.#draining) {
      this.#checkSoon();
      await this.#gate.hold(operation);
      this.#host.signal.throwIfAborted();
    }
    if (!this.#hasStepped) this.#host.stepped();
    this.#hasStepped = true;
    const startedAt = performance.now();
    const value = await this.#track(operation, withinStep(this, operation.label, produce));
    this.#gate.ran(performance.now() - startedAt);
    return value;
  }

  /** Whether the attempt is to end before its next step, for another tenant's sake. */
  giveWay(isAsked: boolean): void {
    this.#gate.ask(isAsked);
  }

  /** For an attempt that must stop now. False if it was waiting for no answer. */
  giveUpCalls(): boolean {
    return this.#line.giveUp();
  }

  /** A step that is held throws the signal's reason, like any other that has not begun. */
  readonly #releaseHeld = (): void => void this.#gate.release();

  /** Counts `work` as in flight, so that no wait ends the attempt before it has settled. */
  async #track<Value>(operation: Operation, work: Promise<Value>): Promise<Value> {
    const flight = { operation };
    this.#inFlight.add(flight);
    try {
      return await work;
    } finally {
      this.#inFlight.delete(flight);
      this.#checkSoon();
    }
  }

  ask<Call extends StepCall>(operation: Operation, call: Call): Promise<StepReplies[Call["type"]]> {
    return this.#track(operation, this.#line.ask(operation.label, call));
  }

  /** Stores a step and gives its JSON. If the store says that it must wait, this never settles. */
  async put(operation: Operation, step: StepRequest): Promise<string | undefined> {
    const reply = await this.ask(operation, { type: "put", step });
    if (reply.step) {
      this.#gate.stored();
      return reply.step.value;
    }
    this.#refuseWaitInMiddleware(operation);
    this.#waiting.push({ operation, wait: reply.wait });
    return never();
  }

  /** Like `put`, but only once the stored steps have been given back, by when a race may have been decided. */
  async wait(operation: Operation, step: StepRequest): Promise<string | undefined> {
    this.#refuseWaitInMiddleware(operation);
    this.#checkSoon();
    return new Promise((resolve) => this.#untried.add({ operation, step, resolve }));
  }

  /**
   * Calls `end` when the attempt may report what its handler did. A job that `isDone` waits only for its spawns, and for
   * the steps that it forgot to await. One that may run again waits for all, so that they are stored and overlap no later attempt.
   */
  drain(isDone: boolean, end: DrainEnd): void {
    this.#draining = { isDone, end };
    this.#gate.release();
    this.#checkSoon();
  }

  close(): void {
    this.#isClosed = true;
    clearImmediate(this.#check);
    this.#gate.drop();
    this.#line.close();
    this.#host.signal.removeEventListener("abort", this.#releaseHeld);
  }

  #refuseWaitInMiddleware({ label, promise }: Operation): void {
    // A branch that the handler left behind is no middleware, and must not see an error in place of its wait.
    if (this.#host.isHandlerRunning || this.#hasInterrupted || promise?.isAbandoned) return;
    throw asFinal(
      new EvenkeelError("invalid_input", `${label}: Only a handler can wait, and not middleware.`),
    );
  }

  /** By the next turn of the event loop, the handler has done all that it can with what it has been given. */
  readonly #checkSoon = (): void => {
    if (this.#isClosed) return;
    this.#check ??= setImmediate(() => {
      this.#check = undefined;
      if (this.#stored.giveNext()) this.#checkSoon();
      else if (this.#draining) this.#endIfDrained(this.#draining);
      else if (this.#host.isHandlerRunning) {
        this.#tryWaits();
        if (this.#inFlight.size === 0) this.#interruptIfIdle();
        else this.#failIfDeadlocked();
      }
    });
  };

  #tryWaits(): void {
    // A notification may come between any two calls. So the waits for one name go one by one, and those behind an open
    // one take none.
    const unanswered = notificationsOf(this.#inFlight);
    const open = notificationsOf(this.#waiting.filter(({ operation }) => !operation.promise?.isAbandoned));
    let rival: UntriedWait | undefined;
    for (const wait of this.#untried) {
      const { promise } = wait.operation;
      if (promise?.isAbandoned) continue;
      if (wait.step.kind === "waitFor") {
        const { name } = wait.step;
        if (!open.has(name) && unanswered.has(name)) continue;
        unanswered.add(name);
        wait.step = { ...wait.step, isBehind: open.has(name) || undefined };
      }
      if (!promise?.hasRivals) this.#try(wait);
      else if (!rival || (wait.step.kind === "waitFor" && rival.step.kind !== "waitFor")) rival = wait;
    }
    // The waits of a race go one by one, notifications first, so that no loser uses up a notification.
    if (!rival || [...this.#inFlight].some(({ operation }) => operation === this.#rival)) return;
    this.#rival = rival.operation;
    this.#try(rival);
  }

  #try(wait: UntriedWait): void {
    this.#untried.delete(wait);
    if (wait.step.kind === "waitFor") wait.operation.notification = wait.step.name;
    wait.resolve(this.put(wait.operation, wait.step));
  }

  /** A wait lets steps in flight finish, so one that awaits the wait would hold its slot until the timeout. */
  #failIfDeadlocked(): void {
    for (const [operation, awaitedIn] of this.#awaitedInSteps) {
      const { label, promise } = operation;
      const isRunning = [...this.#inFlight].some((flight) => flight.operation.label === awaitedIn);
      if (!isRunning) this.#awaitedInSteps.delete(operation);
      else if (promise?.isAwaited && this.#waiting.some((each) => each.operation === operation)) {
        this.#hasInterrupted = true;
        this.#host.interrupt(
          misuse(`${label} is awaited inside ${awaitedIn}, which cannot wait. Move it out.`),
        );
        return;
      }
    }
  }

  #interruptIfIdle(): void {
    if (this.#gate.holdsHandler) {
      this.#gate.drop();
      this.#hasInterrupted = true;
      this.#host.interrupt({ type: "returned", preempted: true });
    } else if (!this.#gate.release()) this.#interruptIfWaiting();
  }

  #interruptIfWaiting(): boolean {
    // Children must not be lost because nobody awaits their spawn.
    const awaited = this.#waiting.filter(
      ({ operation, wait }) => wait.kind === "spawn" || (!this.#draining && operation.promise?.isAwaited),
    );
    if (awaited.length === 0) return false;
    this.#hasInterrupted = true;
    this.#draining = undefined;
    this.#host.interrupt(outcomeOf(awaited.map(({ wait }) => wait)));
    return true;
  }

  #endIfDrained({ isDone, end }: { isDone: boolean; end: DrainEnd }): void {
    for (const { operation } of this.#inFlight) {
      if (!isDone || operation.isSpawn || !operation.promise?.wasTouched) return;
    }
    if (isDone && this.#interruptIfWaiting()) return;
    this.#draining = undefined;
    end(isDone ? this.#unseen.find(({ operation }) => !operation.promise?.wasTouched) : undefined);
  }
}

function notificationsOf(calls: Iterable<{ operation: Operation }>): Set<string | undefined> {
  return new Set(Array.from(calls, ({ operation }) => operation.notification));
}

function outcomeOf(all: Wait[]): Outcome {
  const [sleep] = all
    .filter(({ kind }) => kind === "sleep")
    .sort((a, b) => (a.untilMs ?? 0) - (b.untilMs ?? 0));
  const waits = all.filter((wait) => wait.kind !== "sleep" || wait === sleep);
  if (waits.length <= maxWaits) return { type: "waiting", waits };
  return misuse(
    `The handler has ${waits.length} waits at once, over the limit of ${maxWaits}. Spawn one group and join it.`,
  );
}

function misuse(message: string): Outcome {
  return { ...failure("EvenkeelError", message), noRetry: "invalid_step" };
}

/** A new one each time, since a promise that was shared would keep every handler that awaits it in memory. */
const never = () => new Promise<never>(() => {});
