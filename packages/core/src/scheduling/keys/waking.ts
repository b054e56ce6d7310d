import type { JobState } from "../../jobs/status.js";
import type { Permit } from "../ledger/records.js";
import { isPauseKey } from "./key-names.js";

/** The first job of one tenant's line at an ordered lock, and what could keep it from running. */
export interface LineHead {
  id: string;
  state: JobState;
  waitKey: string | null;
  shareIsRunnable: boolean;
  /** The tenant is neither paused nor deleted. */
  tenantIsActive: boolean;
  queueIsPaused: boolean;
  /** Null when no worker at all is alive, which says nothing about this job in particular. */
  hasWorker: boolean | null;
}

/**
 * The job that may take an ordered lock next, among the heads of its lines, oldest first. Only a global lock has
 * more than one line. There a tenant whose first job cannot run is passed over, or one paused tenant would stall the
 * others. Undefined when none of these can run.
 */
export function firstAbleToRun(key: string, heads: readonly LineHead[]): LineHead | undefined {
  return heads.find((head) => {
    if (head.state === "blocked" && head.waitKey === key) return true;
    if (isPauseKey(head.waitKey)) return false;
    const mayStart = head.state === "ready" ? head.shareIsRunnable : head.tenantIsActive;
    return mayStart && !head.queueIsPaused && head.hasWorker !== false;
  });
}

/** When a round must next look at a key, for each state that its ordered lines may be in. Null is never. */
export interface NextLook {
  withOneOrderedLine: number | null;
  withSeveralOrderedLines: number | null;
}

const frontRecheckMs = 1_000;

/** `woke`: this round woke a job for the key. */
export function nextLook({ held, unsettled, use }: Permit, woke: boolean, nowMs: number): NextLook {
  const isFree = held === 0 && (unsettled || !use?.paused);
  // The tenant at the front of a free global lock may be paused or capped at any time, and nothing tells the lock.
  const recheckAtMs = unsettled || woke ? nowMs : nowMs + frontRecheckMs;
  return {
    withOneOrderedLine: isFree && unsettled ? nowMs : null,
    withSeveralOrderedLines: isFree ? recheckAtMs : null,
  };
}
