import {
  type DownMessage,
  EvenkeelError,
  type Hello,
  type LogChunk,
  limits,
  type Offer,
  type Outcome,
  type Report,
  type Resume,
  type StreamEnd,
  type UpFrame,
  type UpMessage,
} from "@evenkeel/core";
import { checkInteger, invalid } from "@evenkeel/core/kit";
import type { CallPiece } from "../steps/answer-call.js";
import { Downlink, type WorkerPeer } from "./downlink.js";
import { Inbox, type InboxCommons } from "./inbox.js";
import { checkAttempt, checkHello, checkLogChunk, checkReport } from "./message-checks.js";
import { OutputParts } from "./output-parts.js";
import type { QueueTime } from "./queue-time.js";
import { Starts } from "./starts.js";

/** What a session tells the dispatcher. */
export interface SessionHost {
  readonly inboxes: InboxCommons;
  readonly canPrefetch: boolean;
  /** Throws to refuse the Hello. */
  greeted(session: Session, hello: Hello): void;
  /** A frame arrived. It is urgent when it brought work for a round, and not just the need for an Ack. */
  heard(session: Session, isUrgent: boolean): void;
  /** Returns how many of its chunks wait to be stored. */
  logged(session: Session, chunk: LogChunk): number;
  /** Returns how many of its offers wait to be stored. */
  offered(session: Session, offer: Offer): number;
  /** Throws when the piece breaks the protocol. */
  stepped(session: Session, piece: CallPiece): void;
  ended(session: Session, ending: { isGoodbye: boolean; error?: EvenkeelError }): void;
}

const MiB = 1024 * 1024;
/** Reading stops at this much uncommitted from one stream, and much sooner once all streams hold `crowdedBytes`. */
const pauseBytes = 8 * MiB;
const crowdedPauseBytes = 16 * 1024;
const crowdedBytes = 128 * MiB;
/** For a peer that cannot be paused. */
const maxWaitingReports = 10 * limits.creditsPerWorker;
const maxWaitingLogs = 10_000;

/** One worker stream: what it has sent, and what rounds still owe it. */
export class Session implements StreamEnd<UpFrame> {
  /** Set by the Hello, without its `held`. */
  worker: Omit<Hello, "held"> | undefined;
  /** Until a round commits it. */
  resume: Resume | undefined;
  /** For a worker whose queues have weights. */
  queueTime: QueueTime | undefined;
  readonly inbox: Inbox;
  credits = 0;
  /** The last so many of its credits have no free slot behind them. */
  prefetch = 0;
  /** How many of its credits are on offer to rounds in flight. */
  creditsOnOffer = 0;
  /** The last frame that has arrived in full. */
  lastFrame = 0;
  ackedFrame = 0;
  /** The last frame whose heartbeats it has been told are committed, ahead of their Ack. */
  renewedFrame = 0;
  heardAt = performance.now();
  /** When it was last known to hold an attempt. */
  busyAt = -Infinity;
  /** A round in flight has its `resume`. */
  isResuming = false;
  isOpen = true;
  /** Taken over from the worker's last stream, if that is still known. */
  parts = new OutputParts();
  readonly #downlink: Downlink;
  #isPinged = false;
  /** By job id, for the attempts that were assigned on this stream and have not ended. */
  readonly #tenants = new Map<string, string>();
  /** From its first prefetch credit on. */
  #starts: Starts | undefined;

  constructor(
    private readonly peer: WorkerPeer,
    private readonly host: SessionHost,
  ) {
    this.inbox = new Inbox(host.inboxes, () => host.heard(this, true));
    this.#downlink = new Downlink(peer, (error) => this.end(error));
  }

  /** It has said something that no round has taken yet. */
  get hasUnclaimed(): boolean {
    return this.inbox.unclaimed > 0 || (this.resume !== undefined && !this.isResuming);
  }

  get isCongested(): boolean {
    return this.peer.flow?.isCongested ?? false;
  }

  /** Pacing is for a worker across a network. In one process nothing waits behind anything. */
  get canPace(): boolean {
    return this.peer.flow !== undefined;
  }

  get isPaced(): boolean {
    return this.worker?.wantsPacing === true && this.canPace;
  }

  /** The bytes of inputs that a round may give it, if there is a limit. */
  get inputRoom(): number | undefined {
    return this.isPaced ? this.peer.flow?.inputRoom : undefined;
  }

  /** The bytes that may be added to what has yet to go out, with no Ack kept waiting for long. */
  get linkRoom(): number {
    return this.peer.flow?.inputRoom ?? Number.POSITIVE_INFINITY;
  }

  /** A frame from the worker. Whatever is wrong with it costs this stream, and nothing else. */
  send(frame: UpFrame): void {
    if (!this.isOpen) return;
    let isUrgent = false;
    try {
      // The parts of a split frame, but for its last, come under the number before.
      if (frame.number !== this.lastFrame + 1 && frame.number !== this.lastFrame) {
        throw invalid("The frame's number", String(this.lastFrame + 1), frame.number);
      }
      for (const message of frame.messages) isUrgent = this.#take(message) || isUrgent;
      if (!this.worker) throw broken("The first message of a stream must be Hello.");
    } catch (error) {
      this.refuse(error instanceof EvenkeelError ? error : broken("The frame is malformed."));
      return;
    }
    this.lastFrame = frame.number;
    if (this.#isPinged) this.tell({ type: "received", frame: frame.number });
    this.#isPinged = false;
    this.heardAt = performance.now();
    this.host.heard(this, isUrgent);
    this.throttle();
    if (this.inbox.size > maxWaitingReports) {
      this.end(
        new EvenkeelError("unavailable", "The dispatcher is too far behind with this stream's reports."),
      );
    }
  }

  /** The worker's close. Without an error it is a goodbye. */
  close(error?: EvenkeelError): void {
    this.#downlink.abandon();
    this.#finish({ isGoodbye: error === undefined });
  }

  /** The worker has caught up with what was sent to it, and can take jobs again. */
  drained(): void {
    if (this.isOpen && this.worker) this.host.heard(this, false);
  }

  tell(message: DownMessage): void {
    if (message.type === "assign") this.#tenants.set(message.job.jobId, message.job.tenant);
    else if (message.type === "reject" && message.stale) this.#tenants.delete(message.stale.jobId);
    this.#downlink.send(message);
  }

  /** Ends the stream from this side. The worker may open another. */
  end(error: EvenkeelError): void {
    this.#downlink.close(error);
    this.#finish({ isGoodbye: false, error });
  }

  /** Ends the stream of a worker that broke the protocol. */
  refuse(error: EvenkeelError): void {
    this.tell({ type: "reject", message: error.message });
    this.end(error);
  }

  /** Tells the store of prefetched jobs that have been running for a while. */
  reportSlowStarts(): void {
    if (this.#reportStarts("slow")) this.host.heard(this, true);
  }

  throttle(): void {
    const isCrowded = this.host.inboxes.bytes > crowdedBytes;
    if (this.isOpen)
      this.peer.flow?.setPaused(this.inbox.bytes > (isCrowded ? crowdedPauseBytes : pauseBytes));
  }

  /** True when the message needs a round. */
  #take(message: UpMessage): boolean {
    if (message.type === "hello") return this.#greet(message);
    if (!this.worker) throw broken("The first message of a stream must be Hello.");
    switch (message.type) {
      case "ready": {
        const added = checkInteger(message.credits, "credits", -(2 ** 31), limits.creditsPerWorker);
        this.credits = checkInteger(Math.max(0, this.credits + added), "credits", 0, limits.creditsPerWorker);
        const before = this.prefetch;
        const maxPrefetch = this.host.canPrefetch ? limits.creditsPerWorker : 0;
        this.prefetch = checkInteger(message.prefetch ?? 0, "prefetch", 0, maxPrefetch);
        if (this.prefetch > 0) this.#starts ??= new Starts();
        // A withdrawal too: a stopping worker waits for its Ack, after which no Assign can come.
        return added !== 0 || this.prefetch < before;
      }
      case "started":
        // Without prefetch, the round that assigned the attempt has already written all there is to know.
        if (!this.#starts) return false;
        this.#starts.add(checkReport(this.worker.workerId, { ...message, slotMs: 0 }, undefined));
        return this.#starts.size > limits.creditsPerWorker && this.#reportStarts("all");
      case "heartbeat":
        this.#report(checkReport(this.worker.workerId, message, undefined));
        this.busyAt = performance.now();
        return true;
      case "finished": {
        if (!message.outcome) throw broken("A Finished must have its outcome.");
        const outcome: Outcome = message.hasParts
          ? { type: "succeeded", output: this.parts.take(message) }
          : message.outcome;
        this.#report(checkReport(this.worker.workerId, message, outcome));
        return true;
      }
      case "part":
        this.parts.add(message);
        return false;
      case "offer": {
        const offer = {
          ...checkAttempt(message),
          atOnce: message.atOnce === true,
          atStep: message.atStep === true,
        };
        if (this.host.offered(this, offer) <= maxWaitingReports) return false;
        throw new EvenkeelError("unavailable", "The dispatcher is too far behind with this stream's offers.");
      }
      case "ping":
        this.#isPinged = true;
        return false;
      case "step":
        this.host.stepped(this, message);
        return false;
      case "log":
        if (this.host.logged(this, checkLogChunk(message)) <= maxWaitingLogs) return false;
        throw broken(`A stream may have ${maxWaitingLogs} Log messages that wait for their Logged.`);
      default:
        throw broken("The frame holds a message of an unknown type.");
    }
  }

  #report(report: Report): void {
    this.#starts?.overtake(report);
    this.queueTime?.reported(report, performance.now());
    // The results of attempts from an earlier stream take their turns as one, under the worker's id.
    const tenant = report.outcome && (this.#tenants.get(report.jobId) ?? report.workerId);
    if (tenant) this.#tenants.delete(report.jobId);
    this.inbox.add(report, this.lastFrame, tenant);
  }

  /** True when there were any. */
  #reportStarts(which: "all" | "slow"): boolean {
    const reports = this.#starts?.take(which) ?? [];
    for (const report of reports) this.inbox.add(report, this.lastFrame);
    return reports.length > 0;
  }

  #greet(message: Hello): true {
    if (this.worker) throw broken("A stream takes only one Hello.");
    const hello = checkHello(message);
    this.host.greeted(this, hello);
    const { held, ...worker } = hello;
    this.worker = worker;
    this.resume = { workerId: worker.workerId, session: worker.session, held };
    if (held.length > 0) this.busyAt = performance.now();
    return true;
  }

  #finish(ending: Parameters<SessionHost["ended"]>[1]): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.credits = 0;
    // The worker may have died, and the jobs that it had started must then count as lost.
    this.#reportStarts("all");
    this.host.ended(this, ending);
  }
}

function broken(message: string): EvenkeelError {
  return new EvenkeelError("invalid_input", message);
}
