import { EvenkeelError, type Hello, type LogChunk, limits, type Offer } from "@evenkeel/core";
import { formatDuration, hasCode, show } from "@evenkeel/core/kit";
import type { Settings } from "../settings.js";
import type { CallPiece } from "../steps/answer-call.js";
import { BulkGate } from "./bulk-gate.js";
import type { WorkerPeer } from "./downlink.js";
import { QueueTime } from "./queue-time.js";
import { Session, type SessionHost } from "./session.js";

export interface RosterEvents {
  joined(hello: Hello): void;
  heard(session: Session, isUrgent: boolean): void;
  logged: SessionHost["logged"];
  offered: SessionHost["offered"];
  stepped: SessionHost["stepped"];
  closed(session: Session, isGoodbye: boolean): void;
}

/** The dispatcher's worker streams. */
export class Roster implements SessionHost {
  readonly inboxes = { bytes: 0, gate: new BulkGate() };
  /** Open streams that have said Hello, by worker id. */
  readonly workers = new Map<string, Session>();
  readonly #open = new Set<Session>();
  /** Closed streams with reports for a round or an unfinished output, by worker id. They count against the limit. */
  readonly #departed = new Map<string, Session>();

  constructor(
    private readonly settings: Pick<Settings, "timings" | "logger" | "store" | "preemptAfterMs">,
    private readonly events: RosterEvents,
  ) {}

  get canPrefetch(): boolean {
    return this.settings.store.rounds.canPrefetch === true;
  }

  get takesOffers(): boolean {
    return this.settings.store.givingWay !== undefined && this.settings.preemptAfterMs !== undefined;
  }

  open(peer: WorkerPeer): Session {
    const session = new Session(peer, this);
    if (this.#open.size + this.#departed.size < limits.streams) {
      this.#open.add(session);
    } else {
      const message = `This dispatcher already has ${limits.streams} worker streams. Add a replica.`;
      session.end(new EvenkeelError("unavailable", message));
    }
    return session;
  }

  greeted(session: Session, hello: Hello): void {
    const { workerId } = hello;
    const earlier = this.workers.get(workerId);
    if (earlier?.worker && earlier.worker.session > hello.session) {
      throw new EvenkeelError("conflict", `Worker ${show(workerId)} already has a later stream.`);
    }
    earlier?.end(new EvenkeelError("conflict", `Worker ${show(workerId)} has opened another stream.`));
    session.parts = this.#departed.get(workerId)?.parts ?? session.parts;
    // The worker sends again all that was not acknowledged.
    this.#forget(workerId);
    this.workers.set(workerId, session);
    const canPrefetch = hello.wantsPrefetch ? this.canPrefetch : undefined;
    const pacing = hello.wantsPacing && session.canPace && { isPaced: true, keptOutput: session.parts.kept };
    const keepsLogs = hello.wantsLogs ? this.settings.store.logs !== undefined : undefined;
    const { timings } = this.settings;
    if (hello.queueWeights)
      session.queueTime = new QueueTime(hello.queues, hello.queueWeights, timings.leaseMs);
    session.tell({
      type: "welcome",
      ...timings,
      canPrefetch,
      keepsLogs,
      takesOffers: hello.canGiveWay ? this.takesOffers : undefined,
      keepsSteps: hello.wantsSteps ? this.settings.store.steps !== undefined : undefined,
      weighsQueues: hello.queueWeights && true,
      ...pacing,
    });
    this.events.joined(hello);
  }

  heard(session: Session, isUrgent: boolean): void {
    this.events.heard(session, isUrgent);
  }

  logged(session: Session, chunk: LogChunk): number {
    return this.events.logged(session, chunk);
  }

  offered(session: Session, offer: Offer): number {
    return this.takesOffers ? this.events.offered(session, offer) : 0;
  }

  stepped(session: Session, piece: CallPiece): void {
    this.events.stepped(session, piece);
  }

  ended(session: Session, { isGoodbye, error }: { isGoodbye: boolean; error?: EvenkeelError }): void {
    this.#open.delete(session);
    const workerId = session.worker?.workerId;
    if (error) {
      const level = hasCode(error, "invalid_input", "too_large") ? "warn" : "debug";
      this.settings.logger[level]({ workerId, error: error.message }, "closed a worker's stream");
    }
    if (workerId === undefined) return;
    this.workers.delete(workerId);
    // The worker may have died since, and a Finished that got this far saves its job a second run.
    if (session.inbox.size > 0 || session.resume || session.parts.kept) this.#departed.set(workerId, session);
    this.events.closed(session, isGoodbye);
  }

  /** Closes silent streams, lets go of closed ones, and passes on the starts that have waited long enough. */
  sweep(): void {
    const now = performance.now();
    const { selfKillMs, leaseMs } = this.settings.timings;
    for (const session of this.#open) {
      session.reportSlowStarts();
      const patienceMs = session.worker ? selfKillMs : limits.helloMs;
      if (now - session.heardAt <= patienceMs) continue;
      const message = `The dispatcher got no ${session.worker ? "frame" : "Hello"} for ${formatDuration(patienceMs)}.`;
      session.end(new EvenkeelError("timeout", message));
    }
    for (const [workerId, session] of this.#departed) {
      const isRecent = now - session.heardAt <= leaseMs;
      const isServed = session.inbox.size === 0 && !session.resume && !(isRecent && session.parts.kept);
      const isCrowded = this.#departed.size > limits.streams / 2;
      if (isServed || (isCrowded && !isRecent)) this.#forget(workerId);
    }
  }

  endAll(error: EvenkeelError): void {
    for (const session of this.#open) session.end(error);
    for (const workerId of this.#departed.keys()) this.#forget(workerId);
  }

  #forget(workerId: string): void {
    const session = this.#departed.get(workerId);
    if (!session) return;
    this.#departed.delete(workerId);
    session.inbox.clear();
    session.resume = undefined;
    // So that the rounds let go of it too, even while they cannot reach the database.
    this.events.closed(session, false);
  }
}
