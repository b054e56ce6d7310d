import { type LoggedLines, LogTail } from "../logs/log-tail.js";

/**
 * Passes a child's lines to its parent at once, so that they survive a crash or a handler that then blocks. While the
 * channel is full they wait in a bounded tail, since Node.js would queue them until the job ran out of memory.
 */
export class ChildLog {
  readonly #tail = new LogTail();
  #isFull = false;

  /** `send` returns false when the channel is full, and calls `sent` once the lines have left. */
  constructor(private readonly send: (lines: LoggedLines, sent: () => void) => boolean | undefined) {}

  readonly add = (lines: LoggedLines): void => {
    this.#tail.add(lines);
    if (!this.#isFull) this.flush();
  };

  flush(): void {
    while (!this.#tail.isEmpty) {
      const hasFilled: boolean =
        this.send(this.#tail.take(), () => {
          if (!hasFilled) return;
          this.#isFull = false;
          this.flush();
        }) === false;
      this.#isFull ||= hasFilled;
    }
  }
}
