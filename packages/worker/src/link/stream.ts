import {
  type AttemptRef,
  type DownFrame,
  type DownMessage,
  EvenkeelError,
  type GiveWayMode,
  type Hello,
  type StreamEnd,
  type UpFrame,
  type UpMessage,
  type WorkerEndpoint,
} from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";
import { SentFrames } from "./sent-frames.js";

/** One stream to a dispatcher, from Hello to its end. It ends itself when it goes unanswered. */
export class Stream {
  readonly frames = new SentFrames();
  isWelcomed = false;
  readonly #listener: StreamListener;
  #far: StreamEnd<UpFrame> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;
  /** Beats since the link last showed that it is moving. */
  #stillBeats = 0;

  constructor(listener: StreamListener) {
    this.#listener = listener;
  }

  open(endpoint: WorkerEndpoint, silence: string, hello: Hello, patienceMs: number): void {
    this.#timer = setTimeout(() => this.#fail(unavailable(silence)), patienceMs);
    try {
      this.#far = endpoint.connect({
        send: (frame) => this.#receive(frame),
        close: (error) => this.#fail(error ?? unavailable("The dispatcher closed the stream.")),
      });
    } catch (error) {
      this.#fail(error);
    }
    this.send([hello]);
  }

  /** `kept` is what the frame's Ack must find. */
  send(messages: UpMessage[], kept = messages): void {
    const { number } = this.frames.add(kept);
    try {
      if (!this.#isClosed) this.#far?.send({ number, messages });
    } catch (error) {
      this.#fail(error);
    }
  }

  close(error?: EvenkeelError): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#far?.close(error);
  }

  #fail(cause: unknown): void {
    if (this.#isClosed) return;
    const error = cause instanceof EvenkeelError ? cause : unavailable(messageOf(cause));
    this.close(error);
    this.#listener.broke(error);
  }

  #receive({ messages }: DownFrame): void {
    for (const message of messages) {
      if (this.#isClosed) return;
      switch (message.type) {
        case "assign":
          // Acks wait behind large inputs, whose arrival shows just as well that the dispatcher commits.
          if ((message.job.input?.length ?? 0) > largeInputLength) this.#stillBeats = 0;
          this.#listener.assigned(message, this.frames.sentAt(message.frame));
          break;
        case "renewed":
          this.#stillBeats = 0;
          this.#listener.renewed(this.frames.upTo(message.frame), this.frames, message.leaseMs);
          break;
        case "received":
          this.#stillBeats = 0;
          this.#listener.received(message.frame);
          break;
        case "ack":
          if (message.frame > this.frames.acknowledged) this.#stillBeats = 0;
          this.#listener.acknowledged(this.frames.acknowledge(message.frame), this.frames, message.leaseMs);
          break;
        case "cancel":
          this.#listener.cancelled(message, message.reason);
          break;
        case "give_way":
          this.#listener.askedToGiveWay(message, message.mode);
          break;
        case "reject":
          if (message.stale) this.#listener.rejected(message.stale);
          else
            this.#fail(
              new EvenkeelError("invalid_config", `The dispatcher refused the worker: ${message.message}`),
            );
          break;
        case "logged":
          this.#listener.logged(message.count);
          break;
        case "step_answer":
          if (message.continued) this.#stillBeats = 0;
          this.#listener.stepAnswered(message);
          break;
        case "welcome":
          this.#welcome(message);
          break;
      }
    }
  }

  #welcome(timings: Timings): void {
    this.isWelcomed = true;
    clearTimeout(this.#timer);
    // Counting beats, not time, keeps a pause of this process from passing for the dispatcher's silence.
    let [beforeLastBeat, lastBeat] = [0, 0];
    this.#timer = setInterval(
      () => {
        // A link that is slow but moves is kept: a new one would be no faster.
        if (++this.#stillBeats > 2 && this.frames.acknowledged < beforeLastBeat) {
          return this.#fail(unavailable("The dispatcher has left two heartbeats unanswered."));
        }
        this.frames.forgetBefore(performance.now() - timings.leaseMs);
        this.#listener.beat();
        [beforeLastBeat, lastBeat] = [lastBeat, this.frames.last];
      },
      Math.min(timings.heartbeatMs, 2 ** 31 - 1),
    );
    this.#listener.welcomed(timings);
  }
}

export type Timings = Extract<DownMessage, { type: "welcome" }>;
export type Assign = Extract<DownMessage, { type: "assign" }>;

export interface StreamListener {
  welcomed(timings: Timings): void;
  /** Send a frame now. */
  beat(): void;
  assigned(assign: Assign, sentAt: number): void;
  received(frame: number): void;
  /** Only the heartbeats in these frames are committed. */
  renewed(frames: UpFrame[], sent: SentFrames, leaseMs: number): void;
  acknowledged(frames: UpFrame[], sent: SentFrames, leaseMs: number): void;
  cancelled(attempt: AttemptRef, reason: "cancelled" | "timeout"): void;
  askedToGiveWay(attempt: AttemptRef, mode: GiveWayMode | undefined): void;
  rejected(attempt: AttemptRef): void;
  logged(count: number): void;
  stepAnswered(piece: Extract<DownMessage, { type: "step_answer" }>): void;
  broke(error: EvenkeelError): void;
}

const largeInputLength = 32 * 1024;

const unavailable = (message: string) => new EvenkeelError("unavailable", message);
