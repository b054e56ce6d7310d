import { limits, type NewLogLine } from "@evenkeel/core";
import { bytesOfLine } from "@evenkeel/core/internal";

/** Lines that wait to be passed on. It holds no more than a job keeps, so the oldest make room. */
export class LogTail {
  bytes = 0;
  #lines: NewLogLine[] = [];
  #dropped = 0;

  get isEmpty(): boolean {
    return this.#lines.length === 0 && this.#dropped === 0;
  }

  add({ lines, dropped }: LoggedLines): void {
    this.#dropped += dropped;
    for (const line of lines) {
      this.#lines.push(line);
      this.bytes += bytesOfLine(line);
    }
    while (this.#lines.length > limits.logLines || this.bytes > limits.logBytes) {
      this.bytes -= bytesOfLine(this.#lines.shift() as NewLogLine);
      this.#dropped += 1;
    }
  }

  /** Removes the oldest lines, as many as one chunk holds. */
  take(): LoggedLines {
    // The last line may be of the largest kind.
    const enoughBytes = limits.logChunkBytes - 3 * limits.logTextBytes;
    const isAll = this.#lines.length <= limits.logChunkLines && this.bytes <= enoughBytes;
    let [count, bytes] = isAll ? [this.#lines.length, this.bytes] : [0, 0];
    for (const line of isAll ? [] : this.#lines) {
      bytes += bytesOfLine(line);
      if (++count === limits.logChunkLines || bytes >= enoughBytes) break;
    }
    const taken = { lines: this.#lines.splice(0, count), dropped: this.#dropped };
    this.bytes -= bytes;
    this.#dropped = 0;
    return taken;
  }
}

export interface LoggedLines {
  lines: NewLogLine[];
  /** Lines before these that were left out. */
  dropped: number;
}
