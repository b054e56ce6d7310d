/** Whoever draws on a governor's budget: a pool or a worker. */
export interface Consumer {
  readonly id: string;
}

/** One concurrency budget, shared by its consumers. */
export interface Governor {
  /** Always at least 1. */
  readonly desiredConcurrency: number;
  /** The bookings of all consumers. */
  readonly currentConcurrency: number;
  readonly isRunning: boolean;
  /** A cheap pre-check. It applies no rate limit, and is true when the consumer has nothing in flight. */
  hasCapacityForTask(consumer: Consumer): boolean;
  /** Checks and books in one step. False books nothing. */
  tryRegisterTaskStart(consumer: Consumer): boolean;
  registerTaskEnd(consumer: Consumer): void;
}
