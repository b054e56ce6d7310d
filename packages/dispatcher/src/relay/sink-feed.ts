import { setTimeout as sleep } from "node:timers/promises";
import type { Logger, Sink, SinkPosition, Store } from "@evenkeel/core";
import { hasCode, messageOf } from "@evenkeel/core/kit";

interface FeedOptions {
  store: Pick<Store, "sinks" | "outbox">;
  owner: string;
  leaseMs: number;
  logger: Logger;
}

/** One unbroken stretch of serving a sink. */
interface Term {
  position: SinkPosition;
  lost: AbortController;
  /** The length of a delivery that failed, so that its retry holds the same events. */
  retryLimit: number | undefined;
  /** The store may show an error, which the next success clears. */
  showsError: boolean;
}

/** After a short batch. Under load it turns a read and a commit per round into at most 40 a second. */
const gatherMs = 25;

/** One sink's two passes: keeping the claim on it, and delivering to it. */
export class SinkFeed {
  readonly #sink: Sink;
  readonly #options: FeedOptions;
  #term: Term | undefined;

  constructor(sink: Sink, options: FeedOptions) {
    this.#sink = sink;
    this.#options = options;
  }

  /** Takes or renews the claim. True when a term begins. */
  async claim(): Promise<boolean> {
    const { store, owner, leaseMs } = this.#options;
    const before = this.#term;
    const position = await store.sinks.claim(this.#sink.name, owner, leaseMs);
    if (!position && before) this.#end(before);
    // A renewal's position may be older than a save that ran beside it.
    if (!position || before) return false;
    this.#term = { position, lost: new AbortController(), retryLimit: undefined, showsError: true };
    return true;
  }

  async deliver(stop: AbortSignal): Promise<"more" | "idle"> {
    const term = this.#term;
    if (!term) return "idle";
    const sink = this.#sink;
    const { cursor: after, memo } = term.position;
    const page = await this.#read(term);
    if (!page) return "more";
    if (page.cursor === after && !sink.volatile) return "idle";

    let next: SinkPosition = { cursor: page.cursor, memo };
    try {
      if (page.events.length > 0 || sink.volatile) {
        const span = { after, through: page.cursor, memo };
        const reply = await abortable([stop, term.lost.signal], async (signal) =>
          sink.deliver(page.events, signal, span),
        );
        // A plain sink written in JavaScript may return anything, such as a response.
        if (typeof reply?.cursor === "string" && "memo" in reply)
          next = { cursor: reply.cursor, memo: reply.memo };
      }
    } catch (error) {
      if (stop.aborted || term.lost.signal.aborted) return "idle";
      term.retryLimit = Math.min(Number(page.cursor) - Number(after), this.#batchSize) || undefined;
      await this.#save(term, term.position, messageOf(error));
      throw error;
    }

    term.retryLimit = undefined;
    const replays = BigInt(next.cursor) < BigInt(after);
    if (replays) {
      const fields = { sink: sink.name, from: next.cursor, to: after };
      this.#options.logger.warn(fields, "a sink has lost events, which will be sent again");
    }
    if (next.cursor !== after || next.memo !== memo || term.showsError) await this.#save(term, next, null);
    if (page.more || replays) return "more";
    if (page.events.length > 0) await sleep(gatherMs);
    return "idle";
  }

  async release(): Promise<void> {
    const term = this.#term;
    if (!term) return;
    this.#end(term);
    await this.#options.store.sinks.release(this.#sink.name, this.#options.owner);
  }

  get #batchSize(): number {
    return this.#sink.batchSize ?? 1_000;
  }

  /** Null when the cursor had expired, and has been moved to the oldest event that is left. */
  async #read(term: Term) {
    const { store, logger } = this.#options;
    const { cursor } = term.position;
    try {
      return await store.outbox.read(cursor, term.retryLimit ?? this.#batchSize);
    } catch (error) {
      if (!hasCode(error, "cursor_expired")) throw error;
      const { oldest } = await store.outbox.bounds();
      const message = `Events after ${cursor}, up to ${oldest}, expired before they were sent. Raise retention.events.`;
      logger.error({ sink: this.#sink.name, after: cursor, through: oldest }, message);
      await this.#save(term, { cursor: oldest, memo: null }, message);
      return null;
    }
  }

  async #save(term: Term, position: SinkPosition, error: string | null): Promise<void> {
    const { store, owner } = this.#options;
    // Kept even if the save fails: the next one carries it, and nothing is sent twice meanwhile.
    term.position = position;
    term.showsError = true;
    const lastError = error === null ? null : error.slice(0, 500).replaceAll("\0", "");
    if (await store.sinks.save(this.#sink.name, owner, { ...position, lastError })) {
      term.showsError = error !== null;
    } else this.#end(term);
  }

  #end(term: Term): void {
    term.lost.abort();
    if (this.#term === term) this.#term = undefined;
  }
}

/** Stops waiting at the first abort, so a sink that ignores its signal cannot hold up a shutdown. */
async function abortable<T>(signals: AbortSignal[], run: (signal: AbortSignal) => Promise<T>): Promise<T> {
  // AbortSignal.any would leave a reference on the long-lived signals at each call, on Node 20.
  const controller = new AbortController();
  const abort = () => controller.abort();
  try {
    for (const signal of signals) {
      signal.throwIfAborted();
      signal.addEventListener("abort", abort);
    }
    return await new Promise<T>((resolve, reject) => {
      controller.signal.addEventListener("abort", () => reject(controller.signal.reason));
      run(controller.signal).then(resolve, reject);
    });
  } finally {
    for (const signal of signals) signal.removeEventListener("abort", abort);
  }
}
