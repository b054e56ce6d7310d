import { pieceAt } from "@evenkeel/core/internal";
import type { Session } from "../sessions/session.js";

const smallLength = 1_024;
/** With this much unsent, a stream's reads wait. */
const fullLength = 1024 * 1024;
/** The part of a stream's room that answers leave to inputs, so that the worker still gets jobs. */
const spareBytes = 256 * 1024;
const restMs = 2;

/** One stream's answers to step calls. Long ones go a piece at a time as the link has room, so that Acks pass them. */
export class AnswerQueue {
  readonly #waiting: { call: number; text: string; offset: number }[] = [];
  #length = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly session: Session,
    private readonly onRoom: () => void,
  ) {}

  get isFull(): boolean {
    return this.#length >= fullLength;
  }

  add(call: number, text: string): void {
    if (!this.session.isOpen) return;
    if (text.length <= smallLength || !this.session.canPace) {
      this.session.tell({ type: "step_answer", call, text });
      return;
    }
    this.#waiting.push({ call, text, offset: 0 });
    this.#length += text.length;
    if (!this.#timer) this.#send();
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#waiting.length = 0;
  }

  #send(): void {
    let room = this.session.linkRoom - spareBytes;
    for (let answer = room > 0 && this.#waiting.shift(); answer; answer = room > 0 && this.#waiting.shift()) {
      const text = pieceAt(answer.text, answer.offset);
      answer.offset += text.length;
      const continued = answer.offset < answer.text.length;
      this.session.tell({ type: "step_answer", call: answer.call, text, continued });
      room -= Buffer.byteLength(text);
      this.#length -= text.length;
      // Answers take turns, so that a short one does not wait for the whole of a long one.
      if (continued) this.#waiting.push(answer);
    }
    // The link's room shows what was just sent only after this turn of the event loop.
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.#waiting.length > 0) this.#send();
      if (!this.isFull) this.onRoom();
    }, restMs);
  }
}
