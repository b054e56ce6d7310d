import { AsyncResource } from "node:async_hooks";
import { setMaxListeners } from "node:events";
import { type Consumer, EvenkeelError } from "@evenkeel/core";
import type { MinuteWindow } from "../budget/minute-window.js";
import type { AutoscaledPoolOptions } from "./pool-options.js";

/** What a pool keeps from one run to the next. */
export interface PoolState {
  readonly consumer: Consumer;
  readonly window: MinuteWindow;
  readonly pollMs: number;
  paused: boolean;
  running: number;
  /** Called after each task's slot has been returned. */
  onTaskEnd(): void;
}

/** Tasks that never wait would otherwise starve timers and I/O, the governor's sampling among them. */
const maxBurstMs = 5;

/**
 * One call of `run()`. Every task starts from the one loop below, so it has the async context of that call
 * and never that of whoever woke the pool.
 */
export class PoolRun {
  readonly #options: AutoscaledPoolOptions;
  readonly #state: PoolState;
  readonly #controller = new AbortController();
  #failure: { error: unknown } | undefined;
  #woken = false;
  #wantsSlot = false;
  #notices = 0;
  #endRest: (() => void) | undefined;
  #yieldedAt = performance.now();

  constructor(options: AutoscaledPoolOptions, state: PoolState) {
    this.#options = options;
    this.#state = state;
    // Every running task may listen to it.
    setMaxListeners(0, this.#controller.signal);
  }

  async run(): Promise<void> {
    const { governor } = this.#options;
    const { signal } = this.#controller;
    const unwatch = governor.watch?.(() => (this.#wantsSlot || !governor.isRunning) && this.wake());
    const poll = setInterval(() => this.wake(), this.#state.pollMs);
    // A check that hangs must not hold up an abort.
    const aborted = new Promise<void>((resolve) => signal.addEventListener("abort", () => resolve()));
    try {
      await Promise.race([this.#loop(), aborted]);
    } finally {
      clearInterval(poll);
      unwatch?.();
      this.#leaveLine();
    }
    if (this.#failure) throw this.#failure.error;
  }

  abort(): void {
    this.#controller.abort();
    this.wake();
  }

  /** There may be new work, so a "finished" that is on its way is out of date. */
  notify(): void {
    this.#notices += 1;
    this.wake();
  }

  wake(): void {
    this.#woken = true;
    this.#endRest?.();
  }

  async #loop(): Promise<void> {
    while (!this.#controller.signal.aborted) {
      if (this.#failure && this.#state.running === 0) return;
      this.#woken = false;
      const next = await this.#step().catch((error: unknown) => this.#fail(error));
      if (next === "finished") return;
      if (next === "rest" && !this.#woken) {
        await new Promise<void>((resolve) => {
          this.#endRest = resolve;
        });
      }
      if (performance.now() - this.#yieldedAt >= maxBurstMs) {
        await new Promise(setImmediate);
        this.#yieldedAt = performance.now();
      }
    }
  }

  get #mayStart(): boolean {
    return !this.#state.paused && !this.#failure && !this.#controller.signal.aborted;
  }

  async #step(): Promise<"again" | "rest" | "finished"> {
    const { governor } = this.#options;
    const { consumer, window } = this.#state;
    if (!this.#mayStart) return this.#leaveLine();
    if (!governor.isRunning) {
      throw new EvenkeelError("unavailable", "The governor stopped before the pool finished. Stop it last.");
    }
    // An empty pool skips the pre-check, so that no governor can keep it from finishing.
    this.#wantsSlot = true;
    if (this.#state.running > 0 && !governor.hasCapacityForTask(consumer)) return "rest";

    const notices = this.#notices;
    // A task that ends during the checks may have added work which they did not see.
    const wasEmpty = this.#state.running === 0;
    const ready = this.#options.isTaskReady();
    // With no await between a plain answer and the start, another pool cannot take the task meanwhile.
    if (!(typeof ready === "boolean" ? ready : await ready)) {
      this.#leaveLine();
      const finished = wasEmpty && this.#mayStart && (await this.#options.isFinished());
      return finished && notices === this.#notices ? "finished" : "rest";
    }
    if (!this.#mayStart || window.room(performance.now()) < 1) return this.#leaveLine();
    if (!governor.isRunning) return "again";
    if (!governor.tryRegisterTaskStart(consumer)) return "rest";
    window.record(performance.now());
    void this.#runTask();
    return "again";
  }

  async #runTask(): Promise<void> {
    const { signal } = this.#controller;
    this.#state.running += 1;
    try {
      // A scope of its own keeps a task's `enterWith` out of the loop.
      await new AsyncResource("EvenkeelTask").runInAsyncScope(() => this.#options.runTask({ signal }));
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
    try {
      this.#options.governor.registerTaskEnd(this.#state.consumer);
    } catch (error) {
      this.#fail(error);
    }
    this.#state.running -= 1;
    this.#state.onTaskEnd();
  }

  #fail(error: unknown): "again" {
    this.#failure ??= { error };
    return "again";
  }

  #leaveLine(): "rest" {
    this.#wantsSlot = false;
    this.#options.governor.stopWaiting?.(this.#state.consumer);
    return "rest";
  }
}
