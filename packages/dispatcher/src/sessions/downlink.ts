import { type DownFrame, type DownMessage, EvenkeelError, type StreamEnd } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";

/** A worker's end of a stream. One that is across a network can also push back, in both directions. */
export interface WorkerPeer extends StreamEnd<DownFrame> {
  readonly flow?: {
    /** The worker has yet to read much that was sent to it. */
    readonly isCongested: boolean;
    /** The bytes of inputs that may be added to what has yet to go out, with no Ack kept waiting for long. */
    readonly inputRoom?: number;
    /** Stops or resumes reading the worker's frames. */
    setPaused(paused: boolean): void;
  };
}

/**
 * Gathers messages into frames. The peer is only ever called from a microtask of its own: one in this process
 * may answer at once, and must not find a round or a frame half handled.
 */
export class Downlink {
  #messages: DownMessage[] = [];
  #frames = 0;
  #isOpen = true;
  #isDeaf = false;

  constructor(
    private readonly peer: WorkerPeer,
    private readonly onBroken: (error: EvenkeelError) => void,
  ) {}

  send(message: DownMessage): void {
    if (this.#isOpen && this.#messages.push(message) === 1) queueMicrotask(() => this.#flush());
  }

  /** Closes the peer, after what was sent before. */
  close(error: EvenkeelError): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    queueMicrotask(() => this.#call(() => this.peer.close(error)));
  }

  /** The peer has closed, and hears nothing more. */
  abandon(): void {
    this.#isOpen = false;
    this.#isDeaf = true;
  }

  #flush(): void {
    const frame = { number: ++this.#frames, messages: this.#messages };
    this.#messages = [];
    this.#call(() => this.peer.send(frame));
  }

  #call(action: () => void): void {
    try {
      if (!this.#isDeaf) action();
    } catch (cause) {
      this.onBroken(new EvenkeelError("unavailable", `The stream broke: ${messageOf(cause)}`, { cause }));
    }
  }
}
