/** Whoever draws on a governor's budget: a pool or a worker. */
export interface Consumer {
  readonly id: string;
  /**
   * Promises to go on booking until it is refused or calls `stopWaiting`. It then keeps its place in line
   * after a booking, and gets its share sooner.
   */
  readonly staysInLine?: boolean;
}

/**
 * One concurrency budget, shared by its consumers. The required members are enough: without `watch` a
 * consumer polls, and without `tryReserve` it books once the task is in its hands.
 */
export interface Governor {
  /** Always at least 1. */
  readonly desiredConcurrency: number;
  /** The bookings of all consumers. */
  readonly currentConcurrency: number;
  readonly isRunning: boolean;
  /** A cheap pre-check. It applies no rate limit, and is true when the consumer has nothing in flight. */
  hasCapacityForTask(consumer: Consumer): boolean;
  /** Checks and books in one step. False books nothing, but may keep the consumer a place in line. */
  tryRegisterTaskStart(consumer: Consumer): boolean;
  registerTaskEnd(consumer: Consumer): void;

  /**
   * Calls `listener` whenever a refused consumer might now succeed, and never from inside a call to the
   * governor. The result unsubscribes.
   */
  watch?(listener: () => void): () => void;
  /** Gives up the place in line that a refusal earned. Otherwise it lapses when the consumer stops asking. */
  stopWaiting?(consumer: Consumer): void;
  /**
   * Holds a slot, and room under the rate limits, for a task that may never come: a worker's Ready credit.
   * It is no booking, so it is not in `currentConcurrency` and spends no rate. Reserve until refused, and
   * again at each `watch` call.
   *
   * `onRecall` asks for the slot back, because another consumer wants it or the budget has shrunk. It is called
   * at most once, and never from inside a call to the governor. Withdraw a credit, and `release` once no
   * Assign can come for it; if the Assign wins the race, `start` as usual. Idle consumers that outnumber the
   * slots take turns.
   */
  tryReserve?(consumer: Consumer, onRecall: () => void): Reservation | undefined;
}

/** A held slot. Spend the oldest first. Only the first call of either method counts. */
export interface Reservation {
  /** Turns it into a booking, which `registerTaskEnd` ends. Never refused, even after a recall. */
  start(): void;
  /** Gives it back unused. */
  release(): void;
}
