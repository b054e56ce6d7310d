import { EvenkeelError, type Report, type RoundResult } from "@evenkeel/core";
import { hasCode, messageOf, type Pass } from "@evenkeel/core/kit";
import type { RoundRouter } from "../replicas/round-router.js";
import type { Session } from "../sessions/session.js";
import type { Settings } from "../settings.js";
import { CreditPool, type Offer } from "./credit-pool.js";
import { Health } from "./health.js";
import { gatherReports, type ReportBatch, settleTurn } from "./report-batch.js";

/** The store also ends a round early when the jobs' inputs are large. */
const maxRoundAssignments = 1_000;

/** Serves all that the sessions have waiting, one round at a time. Nothing is sent or forgotten before a commit. */
export class RoundRunner {
  readonly health: Health;
  readonly totals = { rounds: 0, assignments: 0 };
  /** Sessions that are owed a round, the least recently served first. */
  readonly #waiting = new Set<Session>();
  readonly #pool: CreditPool;
  /** Assignments that were committed but never sent. */
  readonly #handBacks: Report[] = [];
  #budget = maxRoundAssignments;
  #ackTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly router: Pick<RoundRouter, "run">,
    private readonly wake: () => void,
  ) {
    this.health = new Health(settings.timings.heartbeatMs);
    this.#pool = new CreditPool(2 * settings.timings.heartbeatMs);
  }

  get hasReports(): boolean {
    return this.#handBacks.length > 0 || [...this.#waiting].some(({ inbox }) => inbox.size > 0);
  }

  heard(session: Session, isUrgent: boolean): void {
    this.#waiting.add(session);
    if (this.#pool.add(session) || isUrgent) this.wake();
    // Idle workers' heartbeats share a round, which is usually the next poll.
    else this.#ackTimer ??= setTimeout(this.wake, this.settings.timings.heartbeatMs / 4);
  }

  closed(session: Session): void {
    this.#pool.remove(session);
    if (session.inbox.size === 0 && !session.resume) {
      this.#waiting.delete(session);
    } else {
      this.#waiting.add(session);
      this.wake();
    }
  }

  /** Later rounds only apply reports. */
  stopAssigning(): void {
    this.#budget = 0;
  }

  clearTimer(): void {
    clearTimeout(this.#ackTimer);
    this.#ackTimer = undefined;
  }

  async pass(): ReturnType<Pass> {
    const { timings, meter, onDemand } = this.settings;
    this.clearTimer();
    const handBacks = this.#handBacks.slice(0, maxRoundAssignments);
    const batch = gatherReports(this.#waiting, handBacks);
    const offer = this.#pool.offer(this.#budget);
    // Read before the round starts: a frame that arrives during it may be later than the leases that it writes.
    const frames = new Map<Session, number>();
    for (const session of offer.sessions.values()) {
      frames.set(session, session.lastFrame);
      session.isOffered = true;
    }

    let result: RoundResult;
    this.health.roundStarted();
    try {
      const { resumes, reports } = batch;
      result = await this.router.run({
        leaseMs: timings.leaseMs,
        meter,
        onDemand,
        resumes,
        reports,
        credits: offer.credits,
      });
    } catch (error) {
      this.health.roundEnded(false);
      if (!hasCode(error, "unavailable")) this.#closeAffected(batch, offer, error);
      throw error;
    } finally {
      this.#pool.release(offer);
      for (const session of offer.sessions.values()) session.isOffered = false;
    }
    const durationMs = this.health.roundEnded(true);

    this.#handBacks.splice(0, handBacks.length);
    for (const turn of batch.turns) settleTurn(turn, batch.reports, result.verdicts);
    this.#assign(result, offer, frames);
    const hasMoreReports = this.#acknowledge(batch);
    const hasMoreCredits = this.#pool.settle(offer, result.more);
    this.#record(durationMs, result);

    if (result.more || hasMoreReports || hasMoreCredits || this.#handBacks.length > 0) return "more";
    return result.nextDueMs === null ? "idle" : { idleMs: Math.max(1, Math.ceil(result.nextDueMs)) };
  }

  #assign({ assignments }: RoundResult, offer: Offer, frames: Map<Session, number>): void {
    const { leaseMs } = this.settings.timings;
    const now = performance.now();
    for (const { workerId, job, prefetched } of assignments) {
      const session = offer.sessions.get(workerId);
      if (session && this.#pool.spend(offer, session, prefetched)) {
        session.tell({
          type: "assign",
          frame: frames.get(session) ?? 0,
          leaseMs,
          job,
          prefetched: prefetched || undefined,
        });
        session.busyAt = now;
      } else {
        const { jobId, attempt } = job;
        this.#handBacks.push({ workerId, jobId, attempt, slotMs: 0, outcome: { type: "returned" } });
      }
    }
  }

  /** True when reports are left for the next round. */
  #acknowledge({ turns }: ReportBatch): boolean {
    const { leaseMs } = this.settings.timings;
    for (const { session, frame } of turns) {
      if (frame > session.ackedFrame) {
        session.ackedFrame = frame;
        session.tell({ type: "ack", frame, leaseMs });
      }
      this.#waiting.delete(session);
      const isOwedAck = session.isOpen && session.lastFrame > session.ackedFrame;
      if (session.inbox.size > 0 || isOwedAck) this.#waiting.add(session);
    }
    for (const session of this.#waiting) if (session.inbox.size > 0 || session.resume) return true;
    return false;
  }

  /** The round may have leased jobs that nobody was told of. A new Hello hands those back. */
  #closeAffected({ turns }: ReportBatch, offer: Offer, cause: unknown): void {
    const error = new EvenkeelError(
      "unavailable",
      "The dispatcher cannot tell whether its last round was committed.",
    );
    for (const { session, count, resumed } of turns) {
      if (count === 0 && !resumed) continue;
      // A report may be what the store choked on, and a worker that has gone would leave it here for ever.
      if (!hasCode(cause, "outcome_unknown")) {
        session.inbox.remove(Infinity);
        session.resume = undefined;
      }
      session.end(error);
    }
    for (const session of offer.sessions.values()) session.end(error);
  }

  #record(durationMs: number, result: RoundResult): void {
    this.totals.rounds += 1;
    this.totals.assignments += result.assignments.length;
    try {
      this.settings.onRound?.({ durationMs, result });
    } catch (error) {
      this.settings.logger.error({ error: messageOf(error) }, "onRound threw");
    }
  }
}
