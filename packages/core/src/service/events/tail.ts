import { type Loop, startLoop } from "../../background/loop.js";
import { EvenkeelError, hasCode } from "../../errors.js";
import type { JobEvent } from "../../jobs/event.js";
import { limits } from "../../limits.js";
import type { Logger } from "../../logger.js";
import type { Store } from "../../ports/store.js";

/** One reader of the outbox for all of a service's streams and waits. It runs only while it has listeners. */
export class OutboxTail {
  /** Every listener has been given its events up to here. */
  cursor = "0";
  readonly #store: Store;
  readonly #logger: Logger;
  readonly #listeners = new Set<TailListener>();
  /** An event costs those who want it, however many others listen. */
  readonly #byTopic = new Map<string, Set<TailListener>>();
  readonly #closing = new AbortController();
  #run: { loop: Loop; unsubscribe(): void } | undefined;
  #stopped: Promise<unknown> = Promise.resolve();

  constructor(store: Store, logger: Logger) {
    this.#store = store;
    this.#logger = logger;
  }

  get isRunning(): boolean {
    return this.#run !== undefined;
  }

  throwIfClosed(): void {
    this.#closing.signal.throwIfAborted();
  }

  /** The listener hears what follows `cursor`. A tail at rest starts after `latest`, which must be recent. */
  join(listener: TailListener, latest: string): void {
    this.throwIfClosed();
    this.#listeners.add(listener);
    for (const topic of topicsOf(listener)) {
      this.#byTopic.set(topic, (this.#byTopic.get(topic) ?? new Set()).add(listener));
    }
    if (this.#run) return;
    this.cursor = latest;
    const options = { name: "event tail", intervalMs: pollMs, logger: this.#logger };
    const loop = startLoop((signal) => this.#pass(signal), options);
    this.#run = { loop, unsubscribe: this.#store.wakeups.subscribe("events", loop.wake) };
  }

  leave(listener: TailListener): void {
    if (!this.#listeners.delete(listener)) return;
    for (const topic of topicsOf(listener)) {
      const listeners = this.#byTopic.get(topic);
      listeners?.delete(listener);
      if (listeners?.size === 0) this.#byTopic.delete(topic);
    }
    if (this.#listeners.size > 0 || !this.#run) return;
    this.#run.unsubscribe();
    this.#stopped = Promise.all([this.#stopped, this.#run.loop.stop()]).then(() => {});
    this.#run = undefined;
  }

  async close(): Promise<void> {
    this.#closing.abort(new EvenkeelError("unavailable", "The service is closed."));
    this.#dismissAll();
    await this.#stopped;
  }

  async #pass(signal: AbortSignal): Promise<"more" | "idle"> {
    try {
      const { events, cursor, more } = await this.#store.outbox.read(this.cursor, limits.pageSize);
      if (!signal.aborted) this.#deliver(events, cursor);
      return more ? "more" : "idle";
    } catch (error) {
      if (signal.aborted || !hasCode(error, "cursor_expired", "invalid_input")) throw error;
      // Retention overtook the tail, or the database went back in time. Each listener finds out for itself.
      this.#dismissAll();
      return "idle";
    }
  }

  #deliver(events: JobEvent[], cursor: string): void {
    const hasGap = BigInt(cursor) - BigInt(this.cursor) > events.length;
    this.cursor = cursor;
    for (const event of events) {
      for (const topic of [everything, `tenant:${event.tenant}`, `job:${event.jobId}`]) {
        for (const listener of this.#byTopic.get(topic) ?? []) listener.onEvent(event);
      }
    }
    if (hasGap) for (const listener of this.#listeners) listener.onGap?.();
  }

  #dismissAll(): void {
    for (const listener of [...this.#listeners]) {
      this.leave(listener);
      listener.onDismissed();
    }
  }
}

export interface TailListener {
  /** Where there is a `jobId`, it alone decides which events come. */
  readonly jobId?: string;
  readonly tenants?: readonly string[];
  onEvent(event: JobEvent): void;
  /** Events of a deleted tenant went by unseen. */
  onGap?(): void;
  /** The listener is off the tail, and must join again to hear more. */
  onDismissed(): void;
}

// Only for lost wake-ups.
const pollMs = 1_000;
const everything = "*";

function topicsOf({ jobId, tenants }: TailListener): string[] {
  if (jobId !== undefined) return [`job:${jobId}`];
  return tenants?.map((tenant) => `tenant:${tenant}`) ?? [everything];
}
