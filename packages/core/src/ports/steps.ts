import type { AttemptRef } from "../jobs/attempt.js";
import type { JobStatus } from "../jobs/status.js";
import type { NewStep, StoredStep, Wait } from "../jobs/steps.js";
import type { StorePage, Transaction } from "./arguments.js";

/**
 * Steps, children and notifications. No method takes the scheduler lock. A store with this role also obeys the
 * outcome "waiting" and a query's `parent`, and gives each status its `parentId` and `children`.
 *
 * An assignment says nothing of steps. A first attempt has none, and a later one reads them when it reaches its first.
 */
export interface StepStore {
  /**
   * Stores a step, or finishes one that was waiting. The first write of a step stands, so a call may be repeated, as
   * after `unavailable` or `outcome_unknown`. Calls that come together share a statement.
   *
   * It checks the step's names, times and JSON, but takes children as `submit` takes jobs. What can never succeed is
   * `invalid_input`, `too_large` or `conflict`, with a message that names the step.
   */
  put(attempt: AttemptRef & { workerId: string }, step: NewStep): Promise<StepAnswer>;
  /**
   * In the order in which they finished, with an unfinished one where it began, or null when there is no such job.
   * A page may be short, to bound its bytes.
   */
  read(jobId: string, page: StorePage): Promise<{ steps: StoredStep[]; next: string | null } | null>;
  /** A group's children as they are now, in the order of their spawns, without any that was deleted. */
  results(jobId: string, group: string, page: StorePage): Promise<{ jobs: JobStatus[]; next: string | null }>;
  /**
   * Only inserts, so no round waits for `tx`. Rejects with `not_found`, or with `conflict` for a finished job, and
   * leaves `tx` usable. A repeat with the same `idempotencyKey`, or else the same `requestId`, is a "duplicate".
   */
  notify(
    notification: NewNotification,
    options?: { tx?: Transaction; requestId?: string },
  ): Promise<{ outcome: "created" | "duplicate" }>;
}

export type StepAnswer =
  /** `step` is what is stored, which an earlier attempt may have written. */
  | { type: "finished"; step: StoredStep }
  /** The attempt should end with the outcome "waiting", once it has nothing else to do. */
  | { type: "waiting"; wait: Wait }
  /** The lease is not this attempt's. Nothing was stored. */
  | { type: "stale" }
  /** The job has been asked to stop, so it may spawn no more. Nothing was stored. */
  | { type: "cancelled" };

export interface NewNotification {
  jobId: string;
  name: string;
  /** JSON text. */
  payload?: string;
  /** It counts within one job and one name. */
  idempotencyKey?: string;
}
