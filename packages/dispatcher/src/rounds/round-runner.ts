import { EvenkeelError, type Report, type RoundResult } from "@evenkeel/core";
import { hasCode, messageOf, type Pass } from "@evenkeel/core/kit";
import type { RoundRouter } from "../replicas/round-router.js";
import type { Session } from "../sessions/session.js";
import type { Settings } from "../settings.js";
import { CreditPool, type Offer } from "./credit-pool.js";
import { Health } from "./health.js";
import { gatherReports, maxRoundReports, type ReportBatch, releaseTurn, settleTurn } from "./report-batch.js";
import { isSheltered } from "./shelter.js";

/** The store also ends a round early when the jobs' inputs are large. */
const maxRoundAssignments = 1_000;
/** Half of fewer reports than this would not be worth a round's fixed cost. */
const minReportsToSplit = 8;
/** While rounds follow each other closely, a new job may wait this long for one that has read it ahead. */
const newsLagMs = 25;

/** A round that has been sent to the store. */
interface Flight {
  handBacks: Report[];
  batch: ReportBatch;
  offer: Offer;
  /** The last frame of each session that was offered. One that arrives during the round may be later than its leases. */
  frames: Map<Session, number>;
  /** Never rejects. */
  ended: Promise<void>;
  ending?: { result: RoundResult } | { error: unknown };
}

/**
 * Serves all that the sessions have waiting. Where the store allows it, a second round starts while the first
 * commits, so that this process and the database work at once. Nothing is sent or forgotten before a commit.
 */
export class RoundRunner {
  readonly health: Health;
  readonly totals = { rounds: 0, assignments: 0 };
  /** Sessions that are owed a round, the least recently served first. */
  readonly #waiting = new Set<Session>();
  readonly #pool: CreditPool;
  /** Assignments that were committed but never sent. */
  readonly #handBacks: Report[] = [];
  readonly #flights: Flight[] = [];
  readonly #maxFlights: number;
  #budget = maxRoundAssignments;
  #lastRoundMs = 0;
  #ackTimer: NodeJS.Timeout | undefined;
  /** What has come up since the last round started: any reason for another, a worker's, and word of new jobs. */
  #since = { isWanted: false, isUrgent: false, hasNews: false };
  #onUrgent: (() => void) | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly router: Pick<RoundRouter, "run" | "isShared" | "shelter">,
    private readonly wakeLoop: () => void,
  ) {
    this.health = new Health(settings.timings.heartbeatMs);
    this.#pool = new CreditPool(2 * settings.timings.heartbeatMs);
    this.#maxFlights = settings.store.rounds.canOverlap ? 2 : 1;
  }

  get hasReports(): boolean {
    const isWaiting = this.#handBacks.length > 0 || [...this.#waiting].some(({ inbox }) => inbox.size > 0);
    return isWaiting || this.#flights.length > 0;
  }

  /** Something other than a worker's frame calls for a round: there may be new jobs. */
  readonly wake = (): void => {
    this.#since.isWanted = this.#since.hasNews = true;
    this.wakeLoop();
  };

  heard(session: Session, isUrgent: boolean): void {
    this.#waiting.add(session);
    const { shelter } = this.router;
    if (!this.#pool.add(session) && !isUrgent) {
      // Idle workers' heartbeats share a round, which is usually the next poll.
      this.#ackTimer ??= setTimeout(this.#hurry, this.settings.timings.heartbeatMs / 4);
    } else if (shelter && !isSheltered(shelter, session.worker?.queues)) {
      // The place for a second round is kept free for the sheltered queues.
      this.#since.isWanted = true;
      this.wakeLoop();
    } else this.#hurry();
  }

  closed(session: Session): void {
    this.#pool.remove(session);
    if (session.inbox.size === 0 && !session.resume) {
      this.#waiting.delete(session);
    } else {
      this.#waiting.add(session);
      this.#hurry();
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

  /** Starts a round if there is room and reason, then waits until the oldest ends or there is reason for a second. */
  async pass(): ReturnType<Pass> {
    const hasRoom = () => this.#flights.length < this.#maxFlights;
    if (this.#flights.length === 0 || (hasRoom() && this.#since.isUrgent)) {
      this.#start(this.#since.hasNews ? newsLagMs : this.settings.pollMs);
    }
    const [oldest] = this.#flights;
    if (oldest && !oldest.ending && !(hasRoom() && this.#since.isUrgent)) {
      await new Promise<void>((resolve) => {
        if (hasRoom()) this.#onUrgent = resolve;
        void oldest.ended.then(resolve);
      });
      this.#onUrgent = undefined;
    }
    return oldest?.ending ? this.#finishOldest() : "more";
  }

  /** One whole round by itself, which sees all that has been committed before it. */
  async passAlone(): ReturnType<Pass> {
    while (this.#flights.length > 0) await this.#finishOldest();
    this.#start(0);
    return this.#finishOldest();
  }

  readonly #hurry = (): void => {
    this.#since.isWanted = this.#since.isUrgent = true;
    this.#onUrgent?.();
    this.wakeLoop();
  };

  #start(maxLagMs: number): void {
    const { timings, meter, onDemand } = this.settings;
    this.clearTimer();
    // A round by itself is to do all that it can.
    const shelter = maxLagMs > 0 ? this.router.shelter : undefined;
    const part = maxLagMs > 0 && !shelter ? this.#half() : undefined;
    const handBacks = this.#handBacks.splice(0, maxRoundAssignments);
    const roundsToSpare = timings.heartbeatMs / 2 / this.#lastRoundMs;
    const batch = gatherReports(this.#waiting, handBacks, part ?? maxRoundReports, shelter, roundsToSpare);
    const offer = this.#pool.offer(Math.min(this.#budget, part ?? Infinity), shelter);
    this.#since = { isWanted: false, isUrgent: false, hasNews: false };
    if (part) this.#hurry();
    const frames = new Map<Session, number>();
    for (const session of offer.sessions.values()) frames.set(session, session.lastFrame);

    this.health.roundStarted();
    const { resumes, reports } = batch;
    const request = {
      leaseMs: timings.leaseMs,
      meter,
      maxLagMs,
      onDemand,
      resumes,
      reports,
      credits: offer.credits,
    };
    const end = (ending: Flight["ending"]) => {
      flight.ending = ending;
    };
    const ended = this.router.run(request).then(
      (result) => end({ result }),
      (error: unknown) => end({ error }),
    );
    const flight: Flight = { handBacks, batch, offer, frames, ended };
    this.#flights.push(flight);
  }

  /**
   * Quick jobs that start together end together, and would then all be in one round, with this process and the
   * database taking turns at it. So a large batch that has no round to overlap is cut in two.
   */
  #half(): number | undefined {
    if (this.#flights.length > 0 || this.#maxFlights === 1 || this.router.isShared) return undefined;
    let reports = 0;
    for (const { inbox } of this.#waiting) reports += inbox.size;
    return reports < minReportsToSplit || reports > maxRoundReports ? undefined : Math.ceil(reports / 2);
  }

  async #finishOldest(): ReturnType<Pass> {
    const [flight] = this.#flights;
    if (flight && !flight.ending) await flight.ended;
    if (!flight?.ending) return "idle";
    if ("error" in flight.ending) throw await this.#failAll(flight.ending.error);
    const { batch, offer, ending } = flight;
    const { result } = ending;
    this.#flights.shift();
    this.#pool.release(offer);
    const durationMs = this.health.roundEnded(true);
    this.#lastRoundMs = durationMs;

    for (const turn of batch.turns) settleTurn(turn, batch.reports, result.verdicts);
    this.#assign(result, flight);
    const hasMoreReports = this.#acknowledge(batch);
    const hasMoreCredits = this.#pool.settle(offer, result.more);
    this.#record(durationMs, result);

    // The round behind this one could not offer the credits that this one has left, and may have found jobs for them.
    const hasWithheld = this.#flights.length > 0 && result.assignments.length < creditsIn(offer);
    this.#since.isWanted ||=
      result.more || hasWithheld || hasMoreReports || hasMoreCredits || this.#handBacks.length > 0;
    if (this.#since.isWanted || this.#flights.length > 0) return "more";
    const idleMs = Math.min(result.nextDueMs ?? Infinity, offer.restEndsAt - performance.now());
    return idleMs === Infinity ? "idle" : { idleMs: Math.max(1, Math.ceil(idleMs)) };
  }

  /** The oldest round has failed. One behind it that did commit is out of order, and is treated as if its answer were lost. */
  async #failAll(firstError: unknown): Promise<unknown> {
    await Promise.all(this.#flights.map((flight) => flight.ended));
    for (const { handBacks, batch, offer, ending } of this.#flights.splice(0)) {
      this.health.roundEnded(false);
      this.#pool.release(offer);
      this.#handBacks.push(...handBacks);
      for (const turn of batch.turns) releaseTurn(turn);
      const error =
        ending && "error" in ending
          ? ending.error
          : new EvenkeelError("outcome_unknown", "It is out of order.");
      if (!hasCode(error, "unavailable")) this.#closeAffected(batch, offer, error);
    }
    return firstError;
  }

  #assign({ assignments }: RoundResult, { offer, frames }: Flight): void {
    const { leaseMs } = this.settings.timings;
    const now = performance.now();
    for (const { workerId, job, prefetched } of assignments) {
      const session = offer.sessions.get(workerId);
      if (session && this.#pool.spend(offer, session, job, prefetched)) {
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
    for (const { session, frame, lightFrame } of turns) {
      if (frame > session.ackedFrame) {
        session.ackedFrame = frame;
        session.tell({ type: "ack", frame, leaseMs });
      }
      if (session.isPaced && lightFrame > Math.max(frame, session.renewedFrame)) {
        session.renewedFrame = lightFrame;
        session.tell({ type: "renewed", frame: lightFrame, leaseMs });
      }
      this.#waiting.delete(session);
      const isOwedAck = session.isOpen && session.lastFrame > session.ackedFrame;
      if (session.inbox.size > 0 || isOwedAck) this.#waiting.add(session);
    }
    for (const session of this.#waiting) if (session.hasUnclaimed) return true;
    return false;
  }

  /** The round may have leased jobs that nobody was told of. A new Hello hands those back. */
  #closeAffected({ turns }: ReportBatch, offer: Offer, cause: unknown): void {
    const error = new EvenkeelError(
      "unavailable",
      "The dispatcher cannot tell whether its last round was committed.",
    );
    for (const { session, claim, resumed } of turns) {
      if (claim.count === 0 && !resumed) continue;
      // A report may be what the store choked on, and a worker that has gone would leave it here for ever.
      if (!hasCode(cause, "outcome_unknown")) {
        session.inbox.clear();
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

const creditsIn = ({ credits }: Offer) => credits.reduce((sum, { count }) => sum + count, 0);
