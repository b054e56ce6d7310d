import type { UpFrame, UpMessage } from "@evenkeel/core";

/** One stream's frames: when each was sent, and the messages of those that are not yet acknowledged. */
export class SentFrames {
  /** The number of the latest frame. */
  last = 0;
  acknowledged = 0;
  #waiting: UpFrame[] = [];
  /** Send times outlive the Ack, because an Assign may name a frame at any time. */
  #sentAt: number[] = [];

  add(messages: UpMessage[]): UpFrame {
    const frame = { number: ++this.last, messages };
    this.#waiting.push(frame);
    this.#sentAt.push(performance.now());
    return frame;
  }

  /** A frame that is forgotten, or was never sent, is too old to start a lease. */
  sentAt(number: number): number {
    return this.#sentAt[this.#sentAt.length - 1 - (this.last - number)] ?? Number.NEGATIVE_INFINITY;
  }

  /** Removes and returns the waiting frames up to `number`. */
  acknowledge(number: number): UpFrame[] {
    const count = Math.max(Math.min(number, this.last) - this.acknowledged, 0);
    this.acknowledged += count;
    return this.#waiting.splice(0, count);
  }

  /** The waiting frames up to `number`. */
  upTo(number: number): UpFrame[] {
    return this.#waiting.slice(0, Math.max(number - this.acknowledged, 0));
  }

  unacknowledged(): UpMessage[] {
    return this.#waiting.flatMap((frame) => frame.messages);
  }

  forgetBefore(instant: number): void {
    const kept = this.#sentAt.findIndex((sentAt) => sentAt >= instant);
    this.#sentAt.splice(0, kept === -1 ? this.#sentAt.length : kept);
  }
}
