import { type Duration, EvenkeelError } from "@evenkeel/core";
import { checkOptions, formatDuration, parseDuration } from "@evenkeel/core/kit";
import { MinuteWindow } from "../budget/minute-window.js";
import { type AutoscaledPoolOptions, checkPoolOptions, maxTimerMs } from "./pool-options.js";
import { PoolRun, type PoolState } from "./pool-run.js";

export interface AutoscaledPool {
  /** This pool's running tasks. */
  readonly currentConcurrency: number;
  /**
   * Runs tasks until `isFinished`. After the first error from a task or a check it starts no more, waits for
   * those that run, and rejects with that error.
   */
  run(): Promise<void>;
  /** Starts no more tasks, and resolves when none is running. After a `timeout` error it is still paused. */
  pause(options?: { timeout?: Duration }): Promise<void>;
  resume(): void;
  /** Ends `run()` at once and aborts the tasks' signal. Each task keeps its slot until it settles. */
  abort(): Promise<void>;
  /** Says that a task may be ready, which saves the wait for the next poll. */
  notify(): void;
}

/** Runs tasks as fast as a governor allows. */
export function createAutoscaledPool(options: AutoscaledPoolOptions): AutoscaledPool {
  const { id, maxTasksPerMinute, pollMs } = checkPoolOptions(options);
  const pauses = new Set<() => void>();
  let active: { run: PoolRun; done: Promise<void> } | undefined;

  const endPauses = () => {
    for (const end of pauses) end();
  };
  const state: PoolState = {
    consumer: { id, staysInLine: true },
    window: new MinuteWindow(maxTasksPerMinute),
    pollMs,
    paused: false,
    running: 0,
    onTaskEnd() {
      if (state.running === 0) endPauses();
      active?.run.wake();
    },
  };

  return {
    get currentConcurrency() {
      return state.running;
    },
    async run() {
      if (active) throw new EvenkeelError("conflict", "The pool is already running. Await that run() first.");
      if (!options.governor.isRunning) {
        const message = "The governor is not running. Await governor.start() before pool.run().";
        throw new EvenkeelError("invalid_config", message, { field: "governor" });
      }
      const run = new PoolRun(options, state);
      // It begins a tick later, so that the first check can already abort or notify the pool.
      const done = Promise.resolve()
        .then(() => run.run())
        .finally(() => {
          active = undefined;
          endPauses();
        });
      active = { run, done };
      return done;
    },
    async pause(pauseOptions = {}) {
      const { timeout } = checkOptions(pauseOptions, "the options of pause", ["timeout"]);
      const timeoutMs =
        timeout === undefined ? undefined : parseDuration(timeout, "timeout", { maxMs: maxTimerMs });
      state.paused = true;
      active?.run.wake();
      if (state.running === 0) return;
      await new Promise<void>((resolve, reject) => {
        let timer: NodeJS.Timeout | undefined;
        const end = () => {
          clearTimeout(timer);
          pauses.delete(end);
          resolve();
        };
        pauses.add(end);
        if (timeoutMs === undefined) return;
        timer = setTimeout(() => {
          pauses.delete(end);
          const waited = `${state.running} of its tasks still ran after ${formatDuration(timeoutMs)}`;
          reject(
            new EvenkeelError("timeout", `The pool is paused, but ${waited}. Wait longer, or abort it.`),
          );
        }, timeoutMs);
      });
    },
    resume() {
      state.paused = false;
      endPauses();
      active?.run.wake();
    },
    async abort() {
      active?.run.abort();
      // A failure belongs to the caller of run().
      await active?.done.catch(() => {});
    },
    notify: () => active?.run.notify(),
  };
}
