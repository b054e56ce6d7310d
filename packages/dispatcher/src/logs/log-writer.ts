import type { LogChunk, LogStore } from "@evenkeel/core";
import { bytesOfChunk } from "@evenkeel/core/internal";
import { isOutage, messageOf } from "@evenkeel/core/kit";
import type { Session } from "../sessions/session.js";
import type { Settings } from "../settings.js";

const MiB = 1024 * 1024;
const batchBytes = 2 * MiB;
const maxWaitingBytes = 64 * MiB;

interface Sized {
  chunk: LogChunk;
  bytes: number;
}

/** Stores workers' log lines beside the rounds, one batch at a time, so that they use one connection at most. */
export class LogWriter {
  /** In the order in which the streams get their turn. */
  readonly #waiting = new Map<Session, Sized[]>();
  #bytes = 0;
  #refusals = 0;

  constructor(
    private readonly settings: Pick<Settings, "store" | "logger">,
    private readonly wake: () => void,
  ) {}

  /** Returns how many of the stream's chunks are waiting. */
  add(session: Session, chunk: LogChunk): number {
    // With no room, only the count of the lines is kept.
    const dropped = chunk.dropped + chunk.lines.length;
    const kept = this.#bytes > maxWaitingBytes ? { ...chunk, lines: [], dropped } : chunk;
    const chunks = this.#waiting.get(session) ?? [];
    this.#waiting.set(session, chunks);
    const bytes = bytesOfChunk(kept);
    this.#bytes += bytes;
    this.wake();
    return chunks.push({ chunk: kept, bytes });
  }

  async pass(): Promise<"more" | "idle"> {
    const { logs } = this.settings.store;
    if (!logs || this.#waiting.size === 0) return "idle";
    const batch = this.#nextBatch();
    await this.#append(
      logs,
      [...batch.values()].flat().map(({ chunk }) => chunk),
    );
    for (const [session, { length: count }] of batch) {
      this.#remove(session, count);
      session.tell({ type: "logged", count });
    }
    return this.#waiting.size > 0 ? "more" : "idle";
  }

  #nextBatch(): Map<Session, Sized[]> {
    const batch = new Map<Session, Sized[]>();
    let bytes = 0;
    for (const [session, chunks] of this.#waiting) {
      const taken: Sized[] = [];
      batch.set(session, taken);
      for (const chunk of chunks) {
        taken.push(chunk);
        bytes += chunk.bytes;
        if (bytes >= batchBytes) return batch;
      }
    }
    return batch;
  }

  async #append(logs: LogStore, chunks: LogChunk[]): Promise<void> {
    try {
      await logs.append(chunks);
    } catch (error) {
      if (isOutage(error)) {
        // A worker that has reconnected sends its lines again, so a long outage must not pile up copies here.
        for (const session of this.#waiting.keys()) if (!session.isOpen) this.#remove(session, Infinity);
        throw error;
      }
      // Another try would be refused too, and later lines would wait behind it for ever.
      if (Number.isInteger(Math.log10(++this.#refusals))) {
        const fields = { refusals: this.#refusals, error: messageOf(error) };
        this.settings.logger.error(fields, "the store refused jobs' log lines, which are lost");
      }
    }
  }

  /** What the stream has left goes to the back, so that a chatty worker cannot keep the others waiting. */
  #remove(session: Session, count: number): void {
    const chunks = this.#waiting.get(session) ?? [];
    for (const chunk of chunks.splice(0, count)) this.#bytes -= chunk.bytes;
    this.#waiting.delete(session);
    if (chunks.length > 0) this.#waiting.set(session, chunks);
  }
}
