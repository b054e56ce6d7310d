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

/** An unordered line whose key has `room` for it, with up to as many of its first jobs. */
export interface OpenLine {
  key: string;
  line: string;
  room: number;
  ids: readonly string[];
}

const maxWoken = 2_000;

/**
 * The lines to wake, from those with room in their turn. A key wakes no more jobs than could start, so a long line
 * costs a round nothing. Lines that are left out keep their turn for a later round.
 */
export function linesToWake(lines: readonly OpenLine[]): OpenLine[] {
  const wokenAt = new Map<string, number>();
  let woken = 0;
  return lines.filter(({ key, room, ids }) => {
    const before = wokenAt.get(key) ?? 0;
    if (before >= room || woken >= maxWoken) return false;
    wokenAt.set(key, before + ids.length);
    woken += ids.length;
    return true;
  });
}

/** When a round must next look at a key, for each state that its lines may be in. Null is never. */
export interface NextLook {
  /** An unordered line that has not been woken could use the key. */
  withOpenLine: number;
  withOneOrderedLine: number | null;
  withSeveralOrderedLines: number | null;
}

const frontRecheckMs = 1_000;

/** `woke`: this round woke a job for the key. */
export function nextLook({ held, unsettled }: Permit, woke: boolean, nowMs: number): NextLook {
  const isFree = held === 0;
  // The tenant at the front of a free global lock may be paused or capped at any time, and nothing tells the lock.
  const recheckAtMs = unsettled || woke ? nowMs : nowMs + frontRecheckMs;
  return {
    withOpenLine: nowMs,
    withOneOrderedLine: isFree && unsettled ? nowMs : null,
    withSeveralOrderedLines: isFree ? recheckAtMs : null,
  };
}
