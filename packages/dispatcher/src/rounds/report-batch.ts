import type { Report, Resume, Verdict } from "@evenkeel/core";
import type { Claim } from "../sessions/inbox.js";
import type { Session } from "../sessions/session.js";
import { isSheltered, type Shelter } from "./shelter.js";

export const maxRoundReports = 2_000;
/** More than a batch of bulky results and a full round of small ones, so it binds only on a flood of progress. */
const maxRoundBytes = 4 * 1024 * 1024;
/** Below this, a turn would not be worth a frame. */
const minTurn = 32;
/** Leases depend on reports, so a shelter holds none back for more than about so many rounds. */
const maxRoundsHeld = 30;

export interface ReportBatch {
  resumes: Resume[];
  reports: Report[];
  turns: Turn[];
}

/** One session's part of a batch. `frame` is the last that the batch covers in full. */
export interface Turn {
  session: Session;
  first: number;
  claim: Claim;
  frame: number;
  /** The last whose heartbeats it covers. */
  lightFrame: number;
  resumed: boolean;
}

/**
 * Fills one round from the front of `waiting`, in equal turns. Each turn must then be settled or released.
 * `roundsToSpare` is how many rounds a heartbeat could safely wait, at their present length.
 */
export function gatherReports(
  waiting: ReadonlySet<Session>,
  leading: readonly Report[],
  maxReports: number,
  shelter?: Shelter,
  roundsToSpare = Infinity,
): ReportBatch {
  const batch: ReportBatch = { resumes: [], reports: [...leading], turns: [] };
  let senders = 0;
  let unclaimed = 0;
  for (const { inbox } of waiting) {
    if (inbox.unclaimed > 0) senders += 1;
    unclaimed += inbox.unclaimed;
  }
  const turnSize = Math.max(minTurn, Math.ceil(maxReports / Math.max(1, senders)));
  let room = maxReports - leading.length;
  let bytesRoom = maxRoundBytes;
  const roundsHeld = Math.max(1, Math.min(maxRoundsHeld, Math.floor(roundsToSpare)));
  let limitedRoom = shelter ? Math.max(shelter.most, Math.ceil(unclaimed / roundsHeld)) : Infinity;

  for (const session of waiting) {
    const isLimited = shelter !== undefined && !isSheltered(shelter, session.worker?.queues);
    const ownRoom = isLimited ? Math.min(room, limitedRoom) : room;
    // One that needs only an Ack takes no room.
    if (session.hasUnclaimed && (ownRoom <= 0 || bytesRoom <= 0)) continue;
    const resume = session.isResuming ? undefined : session.resume;
    if (resume) {
      batch.resumes.push(resume);
      session.isResuming = true;
    }
    const first = batch.reports.length;
    const claim = session.inbox.claim(batch.reports, Math.min(turnSize, ownRoom), bytesRoom);
    if (isLimited) limitedRoom -= claim.count;
    room -= claim.count + (resume ? 1 + resume.held.length : 0);
    bytesRoom -= claim.bytes;
    batch.turns.push({
      session,
      first,
      claim,
      frame: claim.frame ?? session.lastFrame,
      lightFrame: claim.lightFrame ?? session.lastFrame,
      resumed: resume !== undefined,
    });
  }
  return batch;
}

/** Leaves a failed round's part to the next. */
export function releaseTurn({ session, claim, resumed }: Turn): void {
  session.inbox.release(claim);
  if (resumed) session.isResuming = false;
}

/** Tells a session what became of its committed reports, and forgets them. */
export function settleTurn(turn: Turn, reports: readonly Report[], verdicts: readonly Verdict[]): void {
  const { session, first, claim } = turn;
  for (let index = first; index < first + claim.count; index++) {
    const verdict = verdicts[index];
    const report = reports[index];
    if (verdict === "applied" || !verdict || !report) continue;
    const { jobId, attempt } = report;
    if (verdict === "stale") {
      session.tell({
        type: "reject",
        message: "This worker does not hold the attempt.",
        stale: { jobId, attempt },
      });
    } else if (!report.outcome) {
      session.tell({ type: "cancel", jobId, attempt, reason: verdict });
    }
  }
  if (turn.resumed) session.resume = undefined;
  session.inbox.settle(claim);
  session.throttle();
}
