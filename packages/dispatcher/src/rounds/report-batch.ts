import type { Report, Resume, Verdict } from "@evenkeel/core";
import type { Session } from "../sessions/session.js";

const maxRoundReports = 2_000;
const maxRoundBytes = 16 * 1024 * 1024;
/** Below this, a turn would not be worth a frame. */
const minTurn = 32;

export interface ReportBatch {
  resumes: Resume[];
  reports: Report[];
  turns: Turn[];
}

/** One session's part of a batch. `frame` is the last that the batch covers in full. */
export interface Turn {
  session: Session;
  first: number;
  count: number;
  frame: number;
  resumed: boolean;
}

/** Fills one round from the front of `waiting`, in equal turns. It changes nothing: the round may yet fail. */
export function gatherReports(waiting: ReadonlySet<Session>, leading: readonly Report[]): ReportBatch {
  const batch: ReportBatch = { resumes: [], reports: [...leading], turns: [] };
  let senders = 0;
  for (const session of waiting) if (session.inbox.size > 0) senders += 1;
  const turnSize = Math.max(minTurn, Math.ceil(maxRoundReports / Math.max(1, senders)));
  let room = maxRoundReports - leading.length;
  let bytesRoom = maxRoundBytes;

  for (const session of waiting) {
    const { inbox, resume } = session;
    // One that needs only an Ack takes no room.
    if ((resume || inbox.size > 0) && (room <= 0 || bytesRoom <= 0)) continue;
    if (resume) batch.resumes.push(resume);
    const first = batch.reports.length;
    const { count, bytes } = inbox.read(batch.reports, Math.min(turnSize, room), bytesRoom);
    room -= count + (resume ? 1 + resume.held.length : 0);
    bytesRoom -= bytes;
    const frame = inbox.frameCoveredBy(count) ?? session.lastFrame;
    batch.turns.push({ session, first, count, frame, resumed: resume !== undefined });
  }
  return batch;
}

/** Tells a session what became of its committed reports, and forgets them. */
export function settleTurn(turn: Turn, reports: readonly Report[], verdicts: readonly Verdict[]): void {
  const { session, first, count } = turn;
  for (let index = first; index < first + count; index++) {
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
  session.inbox.remove(count);
  session.throttle();
}
