import type { Assignment, AttemptRef, AttemptUsage, Outcome } from "../jobs/attempt.js";
import type { Size } from "../jobs/status.js";

/** Dispatch. `run` and `reap` are each one transaction under the scheduler lock. */
export interface RoundStore {
  /** It honours `Credit.prefetch` and `Report.isStart`. Without this it is sent neither, and no worker prefetches. */
  readonly canPrefetch?: boolean;
  /** `run` may be called again before an earlier call has settled. The calls take effect, and settle, in their order. */
  readonly canOverlap?: boolean;
  /**
   * Applies the reports in order, takes in arrivals and due jobs, and spends the credits in order.
   * Rejects with `unavailable` when nothing was committed, and `outcome_unknown` when it cannot tell.
   */
  run(request: RoundRequest): Promise<RoundResult>;
  /** Ends a batch of expired leases. */
  reap(options?: { meter?: Meter }): Promise<{ reaped: number; more: boolean }>;
  /** These workers' running attempts that have a cancel request. */
  cancelRequests(workerIds: readonly string[]): Promise<(AttemptRef & { workerId: string })[]>;
}

/** What a job is charged: its time in a slot, or its CPU time where it reports one. */
export type Meter = "slot" | "cpu";

/** A queue and size for which an autoscaler starts workers once jobs wait there. */
export interface OnDemandLane {
  queue: string;
  size: Size;
}

export interface RoundRequest {
  leaseMs: number;
  meter?: Meter;
  /** A job that ran out of memory may move up to one of these lanes though it has no live worker. */
  onDemand?: readonly OnDemandLane[];
  /**
   * Jobs that were submitted or came due within so long may be left to the next round, which the result then asks for.
   * That lets a store plan before it has read anything. Default: 0.
   */
  maxLagMs?: number;
  /** A wish to keep rounds short: to take in about so many new jobs in each, and as many that have come due. */
  maxIntake?: number;
  resumes?: readonly Resume[];
  reports?: readonly Report[];
  credits?: readonly Credit[];
}

/** A Hello: attempts leased to the worker in an earlier session, and not `held`, go back with no failure. */
export interface Resume {
  workerId: string;
  session: number;
  held: readonly AttemptRef[];
}

/** A Finished when it has an outcome, and else a Heartbeat. The store makes odd text and times harmless. */
export interface Report extends AttemptUsage {
  workerId: string;
  outcome?: Outcome;
  /** It only tells that the attempt started `slotMs` ago, and renews nothing. That is news for a prefetched job alone. */
  isStart?: boolean;
  /** A Heartbeat for an attempt whose handler is done and whose Finished is on its way, so it cannot time out. */
  hasEnded?: boolean;
}

export interface Credit {
  workerId: string;
  session: number;
  size: Size;
  queues: readonly string[];
  count: number;
  /** No slot is free for these yet, so their jobs will wait at the worker. They are spent after all other credits. */
  prefetch?: boolean;
  /** Once this round has given the worker so many bytes of inputs, it gets no more jobs. The same in all its credits. */
  inputRoom?: number;
  /**
   * For a worker that shares its time between its queues. Each job comes from the queue with the lowest position
   * that has one. All of a worker's credits in a round count as one run, and carry the same turns.
   */
  queueTurns?: readonly QueueTurn[];
}

export interface QueueTurn {
  queue: string;
  /** The worker's time that the queue has had, for each unit of its weight. */
  position: number;
  /** What each of its jobs is likely to add to that. */
  step: number;
}

/**
 * "stale": job, attempt and worker did not match, and nothing changed. "cancelled": renewed, but asked to
 * stop. "timeout": past its deadline, so not renewed.
 */
export type Verdict = "applied" | "stale" | "cancelled" | "timeout";

export interface RoundResult {
  /** One for each report. */
  verdicts: Verdict[];
  /** In the order of planning. `waitedMs` is how long the job had been due, and `prefetched` marks a prefetch credit's. */
  assignments: { workerId: string; job: Assignment; tier: string; waitedMs: number; prefetched?: boolean }[];
  /** The attempts that this round ended, for metrics. */
  ended: { tier: string; queue: string; size: Size; outcome: string; slotMs: number }[];
  /** A bound cut the round short, so another should follow at once. */
  more: boolean;
  /** The time until a delay, a back-off or a rate limit next runs out. */
  nextDueMs: number | null;
}
