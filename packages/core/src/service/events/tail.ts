import { setTimeout as sleep } from "node:timers/promises";
import { type Loop, startLoop } from "../../background/loop.js";
import { EvenkeelError, hasCode } from "../../errors.js";
import type { JobEvent } from "../../jobs/event.js";
import { limits } from "../../limits.js";
import type { Logger } from "../../logger.js";
import type { Store } from "../../ports/store.js";
import { deletedAmong } from "./deleted-tenants.js";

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
  #loop: Loop | undefined;
  #unsubscribe: (() => void) | undefined;
  #lingering: NodeJS.Timeout | undefined;
  #latest: Promise<string> | undefined;
  #checkTenantsAt = 0;
  #stopped: Promise<unknown> = Promise.resolve();

  constructor(store: Store, logger: Logger) {
    this.#store = store;
    this.#logger = logger;
  }

  get isRunning(): boolean {
    return this.#loop !== undefined;
  }

  get isCrowded(): boolean {
    return this.#listeners.size >= crowd.listeners;
  }

  /** A recent cursor to start from. Waits that begin together share the read. */
  latest(): Promise<string> {
    this.#latest ??= this.#store.outbox
      .bounds()
      .then(({ latest }) => latest)
      .finally(() => {
        this.#latest = undefined;
      });
    return this.#latest;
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
    if (this.#loop) return;
    this.cursor = latest;
    this.#checkTenantsAt = performance.now() + checkTenantsMs;
    const options = { name: "event tail", intervalMs: pollMs, logger: this.#logger };
    this.#loop = startLoop((signal) => this.#pass(signal), options);
    clearTimeout(this.#lingering);
    this.#unsubscribe ??= this.#store.wakeups.subscribe("events", () => this.#loop?.wake());
  }

  leave(listener: TailListener): void {
    if (!this.#listeners.delete(listener)) return;
    for (const topic of topicsOf(listener)) {
      const listeners = this.#byTopic.get(topic);
      listeners?.delete(listener);
      if (listeners?.size === 0) this.#byTopic.delete(topic);
    }
    if (this.#listeners.size > 0 || !this.#loop) return;
    this.#stopped = Promise.all([this.#stopped, this.#loop.stop()]).then(() => {});
    this.#loop = undefined;
    this.#lingering = setTimeout(() => this.#stopHearing(), lingerMs).unref();
  }

  async close(): Promise<void> {
    this.#closing.abort(new EvenkeelError("unavailable", "The service is closed."));
    this.#dismissAll();
    this.#stopHearing();
    await this.#stopped;
  }

  #stopHearing(): void {
    clearTimeout(this.#lingering);
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
  }

  async #pass(signal: AbortSignal): Promise<"more" | "idle"> {
    try {
      const { events, cursor, more } = await this.#store.outbox.read(this.cursor, limits.pageSize);
      // Only a gap in the ids is longer than a page. A failover may have taken a waiter's job, and no event says so.
      if (!signal.aborted && Number(cursor) - Number(this.cursor) > limits.pageSize) this.#dismissAll();
      if (!signal.aborted) this.#deliver(events, cursor);
      if (!signal.aborted && performance.now() >= this.#checkTenantsAt) await this.#checkTenants();
      if (!more && events.length > 0 && this.isCrowded) await sleep(crowd.restMs);
      return more ? "more" : "idle";
    } catch (error) {
      if (signal.aborted || !hasCode(error, "cursor_expired", "invalid_input")) throw error;
      // Retention overtook the tail, or the database went back in time. Each listener finds out for itself.
      this.#dismissAll();
      return "idle";
    }
  }

  #deliver(events: JobEvent[], cursor: string): void {
    this.cursor = cursor;
    for (const event of events) {
      for (const topic of [everything, `tenant:${event.tenant}`, `job:${event.jobId}`]) {
        for (const listener of this.#byTopic.get(topic) ?? []) listener.onEvent(event);
      }
    }
  }

  async #checkTenants(): Promise<void> {
    this.#checkTenantsAt = performance.now() + checkTenantsMs;
    const owners = [...this.#listeners].flatMap(({ owner }) => owner ?? []);
    const deleted = await deletedAmong(
      this.#store.tenants,
      owners.map(({ tenant }) => tenant),
    );
    for (const owner of owners) if (deleted.has(owner.tenant)) owner.onDeleted();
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
  /** The job's tenant. A deleted tenant's jobs end with no event, so the tail looks for the tenant instead. */
  owner?: { tenant: string; onDeleted(): void };
  /** The listener is off the tail, and must join again to hear more. */
  onDismissed(): void;
}

// Only for lost wake-ups.
const pollMs = 1_000;
const checkTenantsMs = 1_500;
// A subscription may cost a connection, which a row of short waits should share.
const lingerMs = 1_000;
// Each pass sets off reads and messages of its own, so a crowd is served in fewer and larger ones than a round apiece.
const crowd = { listeners: 500, restMs: 40 };
const everything = "*";

function topicsOf({ jobId, tenants }: TailListener): string[] {
  if (jobId !== undefined) return [`job:${jobId}`];
  return tenants?.map((tenant) => `tenant:${tenant}`) ?? [everything];
}
