import type { AttemptRef } from "../jobs/attempt.js";

/** "at_once" aborts the handler's signal, and "at_step" ends the attempt before its next step. */
export type GiveWayMode = "at_once" | "at_step";

/** How a running attempt could give its slot to another tenant. With neither way, it takes back an earlier offer. */
export interface Offer extends AttemptRef {
  atOnce: boolean;
  atStep: boolean;
}

/** One stream's news. */
export interface WorkerOffers {
  workerId: string;
  session: number;
  /** Its queues have weights, and so no order. */
  weighsQueues: boolean;
  offers: readonly Offer[];
  /** The stream has closed, which takes back all that it offered. */
  isClosed: boolean;
}

export interface GiveWayRequest extends AttemptRef {
  workerId: string;
  mode: GiveWayMode;
}

/** Decides which long attempts give way. Nothing here takes the scheduler lock. */
export interface GiveWayStore {
  /** Ignores an offer of an attempt that its worker does not hold. */
  offer(workers: readonly WorkerOffers[]): Promise<void>;
  /**
   * Asks attempts to give way for the tenants that have been short of slots for `afterMs`, and takes back the requests
   * that are needed no more. However many replicas call it, no more are asked than there are jobs for their slots.
   */
  review(afterMs: number): Promise<{
    /** All that stand, whichever call made them. */
    requests: GiveWayRequest[];
    /** The time until a tenant will have been short for long enough. */
    nextDueMs: number | null;
    /** No call will find anything to do before the next offer. */
    isAtRest: boolean;
  }>;
}
