import type { Governor } from "@evenkeel/core";
import type { Budget } from "./budget.js";

/** A governor with every optional member. Whoever creates it starts and stops it; its consumers do neither. */
export interface ManagedGovernor extends Required<Governor> {
  start(): Promise<void>;
  /** Recalls every reservation and leaves no timer. Running tasks go on. It can be started again. */
  stop(): Promise<void>;
}

/** Puts the port in front of a budget. `begin` starts background work and returns what ends it. */
export function manageBudget(budget: Budget, begin: () => () => void = () => () => {}): ManagedGovernor {
  let end: (() => void) | undefined;
  return {
    get desiredConcurrency() {
      return budget.size;
    },
    get currentConcurrency() {
      return budget.running;
    },
    get isRunning() {
      return end !== undefined;
    },
    hasCapacityForTask: (consumer) => budget.hasCapacity(consumer),
    tryRegisterTaskStart: (consumer) => budget.tryStart(consumer),
    registerTaskEnd: (consumer) => budget.end(consumer),
    watch: (listener) => budget.watchers.add(listener),
    stopWaiting: (consumer) => budget.stopWaiting(consumer),
    tryReserve: (consumer, onRecall) => end && budget.tryReserve(consumer, onRecall),
    async start() {
      end ??= begin();
      budget.watchers.wake();
    },
    async stop() {
      end?.();
      end = undefined;
      budget.recallBeyond(0);
      budget.watchers.clearTimer();
      budget.watchers.wake();
    },
  };
}
