import { type AttemptRef, EvenkeelError, limits, type UpMessage } from "@evenkeel/core";
import { invalid } from "@evenkeel/core/kit";
import { checkAttempt } from "./message-checks.js";

type Part = Extract<UpMessage, { type: "part" }>;

/** The output that a worker is sending in parts. It outlasts a stream, so that the next one can go on from there. */
export class OutputParts {
  #of: AttemptRef | undefined;
  #buffer = Buffer.alloc(0);
  #bytes = 0;

  /** What has come of an unfinished output, if there is one. */
  get kept(): (AttemptRef & { bytes: number }) | undefined {
    return this.#of && { ...this.#of, bytes: this.#bytes };
  }

  add(part: Part): void {
    if (part.offset === 0) {
      this.#of = checkAttempt(part);
      this.#bytes = 0;
    }
    const expected = this.#isFor(part) ? this.#bytes : 0;
    if (part.offset !== expected) throw invalid("offset", String(expected), part.offset);
    const bytes = this.#bytes + part.data.length;
    if (bytes > limits.outputBytes) {
      const message = `An output must be at most ${limits.outputBytes} bytes long, but its parts have ${bytes}.`;
      throw new EvenkeelError("too_large", message, { field: "output" });
    }
    // The bytes are copied, since a part is a view that would keep the whole of its frame in memory.
    if (bytes > this.#buffer.length)
      this.#buffer = Buffer.concat([this.#buffer], Math.min(2 * bytes, limits.outputBytes));
    this.#buffer.set(part.data, this.#bytes);
    this.#bytes = bytes;
  }

  /** The whole output, for its Finished. */
  take(ref: AttemptRef): string {
    if (!this.#isFor(ref)) {
      throw new EvenkeelError(
        "invalid_input",
        "A Finished with has_parts must follow the parts of its output.",
      );
    }
    const output = this.#buffer.toString("utf8", 0, this.#bytes);
    this.#of = undefined;
    this.#buffer = Buffer.alloc(0);
    return output;
  }

  #isFor({ jobId, attempt }: AttemptRef): boolean {
    return this.#of?.jobId === jobId && this.#of.attempt === attempt;
  }
}
