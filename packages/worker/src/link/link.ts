import {
  type AttemptRef,
  type EvenkeelError,
  type Hello,
  type Logger,
  limits,
  type UpFrame,
  type UpMessage,
  type WorkerEndpoint,
} from "@evenkeel/core";
import type { StepSender } from "../steps/step-sender.js";
import { ResultQueue } from "./result-queue.js";
import { type Finished, isSmall } from "./result-size.js";
import { SendWindow } from "./send-window.js";
import type { SentFrames } from "./sent-frames.js";
import { Stream, type StreamListener, type Timings } from "./stream.js";

/** A worker's line to its dispatchers: one stream after another, with each Finished kept until it is acknowledged. */
export class Link {
  readonly #options: LinkOptions;
  readonly #listener: LinkListener;
  #stream: Stream | undefined;
  #session = 0;
  #isClosed = false;
  /** Streams that broke since the last Ack. */
  #failures = 0;
  #timings: Timings | undefined;
  /** The small results that the next frame takes. */
  #finished: Finished[] = [];
  readonly #queue = new ResultQueue();
  /** That of the latest stream that was welcomed. */
  #window = new SendWindow(false, 0);
  #isResuming = false;
  /** Results had the link's room last, so step calls have it next. */
  #isStepsTurn = false;
  #receipts = 0;
  #flushing: NodeJS.Immediate | undefined;
  #retry: NodeJS.Timeout | undefined;
  #opening: { resolve(): void; reject(error: EvenkeelError): void } | undefined;

  constructor(options: LinkOptions, listener: LinkListener) {
    this.#options = options;
    this.#listener = listener;
  }

  /** A Welcome alone does not end an outage: a dispatcher can give one without its database. */
  get isHealthy(): boolean {
    return this.#failures === 0 && this.#stream?.isWelcomed === true;
  }

  /** No result is waiting, and no Assign can still be on its way for a credit that was withdrawn. */
  get isSettled(): boolean {
    const waiting = this.#stream?.frames.unacknowledged() ?? [];
    return (
      this.#finished.length === 0 &&
      !this.#queue.hasWaiting &&
      this.#flushing === undefined &&
      !waiting.some(({ type }) => type === "finished" || type === "ready")
    );
  }

  /** It rises for as long as queued results, or their parts, keep arriving at a dispatcher. */
  get movement(): number {
    return this.#queue.delivered + this.#receipts;
  }

  /** The bytes of progress that have been sent and have no Ack yet. */
  get progressInFlight(): number {
    const waiting = this.#stream?.frames.unacknowledged() ?? [];
    return waiting.reduce(
      (sum, each) => sum + ((each.type === "heartbeat" && each.progress?.length) || 0),
      0,
    );
  }

  /** Rejects if the first stream fails. After that it never gives up. */
  open(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#opening = { resolve, reject };
      this.#connect();
    });
  }

  /** For a small result. */
  report(finished: Finished): void {
    this.#finished.push(finished);
    this.flushSoon();
  }

  /** For any other result. `release` is called once it has gone, or has been given up. */
  enqueue(finished: Finished, tenant: string, release: () => void): void {
    this.#queue.add(finished, tenant, release);
    if (this.#isClosed) this.#queue.close();
    this.flushSoon();
  }

  /** All that one turn of the event loop brings goes in one frame. */
  flushSoon(): void {
    if (!this.#isClosed) this.#flushing ??= setImmediate(() => this.#flush(false));
  }

  /** Returns the number of results that were never acknowledged. */
  close(): number {
    this.#isClosed = true;
    clearImmediate(this.#flushing);
    clearTimeout(this.#retry);
    this.#stream?.close();
    this.#dropStream();
    this.#opening?.resolve();
    this.#queue.close();
    return this.#finished.length + this.#queue.all.length;
  }

  #connect(): void {
    const { endpoint, silence } = this.#options;
    const listener = this.#listener;
    const stream = new Stream({
      assigned: listener.assigned.bind(listener),
      askedToGiveWay: listener.askedToGiveWay.bind(listener),
      cancelled: listener.cancelled.bind(listener),
      rejected: (attempt) => this.#rejected(attempt),
      renewed: (frames, sent, leaseMs) => this.#renewed(frames, sent, leaseMs),
      received: (frame) => this.#received(frame),
      logged: listener.logged.bind(listener),
      stepAnswered: (piece) => listener.steps.answered(piece),
      welcomed: (timings) => this.#welcomed(timings),
      beat: () => this.#flush(true),
      acknowledged: (frames, sent, leaseMs) => this.#acknowledged(frames, sent, leaseMs),
      broke: (error) => this.#broke(error),
    });
    const hello = listener.hello(++this.#session);
    for (const { jobId, attempt } of [...this.#finished, ...this.#queue.all])
      hello.held.push({ jobId, attempt });
    // While leases run out, a replica that does not answer must leave time to try another.
    const patienceMs = this.#timings ? this.#timings.heartbeatMs * (1 + this.#failures) : limits.helloMs;
    this.#stream = stream;
    stream.open(endpoint, silence, hello, Math.min(patienceMs, limits.helloMs));
  }

  #welcomed(timings: Timings): void {
    this.#timings = timings;
    this.#window = new SendWindow(timings.isPaced === true, timings.heartbeatMs);
    this.#queue.resume(timings.keptOutput);
    this.#isResuming = true;
    this.#listener.welcomed(timings);
    this.#opening?.resolve();
    this.#opening = undefined;
    this.flushSoon();
  }

  #flush(isBeat: boolean): void {
    clearImmediate(this.#flushing);
    this.#flushing = undefined;
    const stream = this.#stream;
    if (stream?.isWelcomed && this.#isStepsTurn && !isBeat && !this.#isResuming) this.#sendSteps(stream);
    if (stream?.isWelcomed && stream === this.#stream) this.#send(stream, isBeat);
    this.#listener.changed();
  }

  #send(stream: Stream, isBeat: boolean): void {
    const [queue, window] = [this.#queue, this.#window];
    const messages: UpMessage[] = this.#finished;
    this.#finished = [];
    const isRenewing = isBeat || this.#isResuming;
    this.#isResuming = false;
    if (isRenewing) queue.heartbeats(messages);
    // Taking results frees their slots, so it comes before the credits are counted. A frame that renews leases
    // takes none, or its Ack would wait for them.
    const room = queue.hasWaiting && !isRenewing ? Math.min(window.room, maxBatchBytes) : 0;
    const batch = room > 0 ? queue.take(room, window.isPaced) : undefined;
    if (batch) {
      this.#isStepsTurn = true;
      messages.push(...batch.messages);
      if (window.needsPing(batch.bytes)) messages.push({ type: "ping" });
      // Before the send, which may break the stream and put back what is noted here.
      queue.sent(stream.frames.last + 1, batch);
      window.sent(stream.frames.last + 1, batch.bytes, batch.resultBytes);
    }
    this.#listener.fill(messages, isBeat);
    if (isBeat || messages.length > 0) stream.send(messages);
    if (queue.hasWaiting && window.room > 0) this.flushSoon();
    else if (stream === this.#stream && !this.#sendSteps(stream)) this.#sendLogs(stream);
  }

  /** Step calls go in frames of their own, within the link's room. True when any went. */
  #sendSteps(stream: Stream): boolean {
    const { steps } = this.#listener;
    const room = steps.hasWaiting ? Math.min(this.#window.room, maxBatchBytes) : 0;
    const batch = room > 0 ? steps.take(room) : undefined;
    if (!batch) return false;
    this.#isStepsTurn = false;
    if (this.#window.isPaced) batch.messages.push({ type: "ping" });
    this.#window.sent(stream.frames.last + 1, batch.bytes, 0);
    // The sender keeps each call until its answer, which may come long before the frame's Ack.
    stream.send(batch.messages, []);
    this.flushSoon();
    return true;
  }

  /** Log lines go last, in a frame of their own, and only into room that no result wants. */
  #sendLogs(stream: Stream): void {
    const batch = this.#listener.logs(this.#window);
    if (!batch) return;
    if (this.#window.isPaced) batch.messages.push({ type: "ping" });
    this.#window.sent(stream.frames.last + 1, batch.bytes, 0);
    stream.send(batch.messages);
  }

  #received(frame: number): void {
    this.#window.received(frame);
    this.#receipts += 1;
    this.#moved();
  }

  #moved(): void {
    if (this.#listener.steps.hasWaiting) this.flushSoon();
    if (!this.#queue.hasWaiting) return;
    this.#queue.moved();
    this.flushSoon();
  }

  #rejected(attempt: AttemptRef): void {
    this.#queue.drop(attempt);
    this.#listener.rejected(attempt);
    this.flushSoon();
  }

  #acknowledged(frames: UpFrame[], sent: SentFrames, leaseMs: number): void {
    if (this.#failures > 0)
      this.#options.logger.info({ failures: this.#failures }, "The worker is connected again");
    this.#failures = 0;
    this.#window.acknowledged(sent.acknowledged);
    this.#queue.acknowledged(sent.acknowledged);
    this.#moved();
    this.#renewed(frames, sent, leaseMs);
    for (const { number, messages } of frames) {
      const ready = messages.findLast((message) => message.type === "ready");
      if (ready && ready.credits < 0) this.#listener.withdrawn();
      else if (ready) this.#listener.answered(performance.now() - sent.sentAt(number));
    }
    this.#listener.changed();
  }

  #renewed(frames: UpFrame[], sent: SentFrames, leaseMs: number): void {
    for (const { number, messages } of frames) {
      for (const message of messages) {
        if (message.type === "heartbeat") this.#listener.renewed(message, sent.sentAt(number), leaseMs);
      }
    }
  }

  #broke(error: EvenkeelError): void {
    this.#dropStream();
    if (this.#opening || !this.#timings) {
      this.#opening?.reject(error);
      return;
    }
    const failures = ++this.#failures;
    if (Number.isInteger(Math.log10(failures))) {
      this.#options.logger.warn(
        { failures, error: error.message },
        "The worker lost its dispatcher and will reconnect",
      );
    }
    const backoffMs = Math.min(25 * 2 ** failures, this.#timings.heartbeatMs, maxBackoffMs);
    this.#retry = setTimeout(() => this.#connect(), backoffMs * (1 - Math.random() / 2));
    this.#listener.changed();
  }

  #dropStream(): void {
    const waiting = this.#stream?.frames.unacknowledged() ?? [];
    const finished = waiting.filter((message) => message.type === "finished");
    this.#finished = finished.filter(isSmall).concat(this.#finished);
    this.#queue.requeue();
    this.#stream = undefined;
    this.#listener.disconnected();
  }
}

const maxBackoffMs = 2_000;

/** Several frames on the link at once keep it busier than one large one. */
const maxBatchBytes = 256 * 1024;

export interface LinkOptions {
  endpoint: WorkerEndpoint;
  /** The error's text when a Hello gets no Welcome. */
  silence: string;
  logger: Logger;
}

export interface LinkListener
  extends Pick<
    StreamListener,
    "welcomed" | "assigned" | "cancelled" | "askedToGiveWay" | "rejected" | "logged"
  > {
  readonly steps: Pick<StepSender, "hasWaiting" | "take" | "answered">;
  /** `held` lists the running attempts. */
  hello(session: number): Hello;
  /** Adds credits and heartbeats to a frame that is about to go. */
  fill(messages: UpMessage[], isBeat: boolean): void;
  renewed(attempt: AttemptRef, sentAt: number, leaseMs: number): void;
  /** Credits were acknowledged this long after they were sent. */
  answered(ms: number): void;
  /** Log lines for the room that the link has left, if any are waiting. */
  logs(link: { room: number }): { messages: UpMessage[]; bytes: number } | undefined;
  withdrawn(): void;
  disconnected(): void;
  /** `isSettled` or `isHealthy` may have changed. */
  changed(): void;
}
