import { Pace } from "../../background/pace.js";
import { isOutage, retryDelayMs } from "../../background/retry.js";
import { show } from "../../checks/values.js";
import type { EventQuery } from "../../checks/waits.js";
import { EvenkeelError } from "../../errors.js";
import type { JobEvent } from "../../jobs/event.js";
import { limits } from "../../limits.js";
import type { EventStream } from "../../ports/service.js";
import type { Store } from "../../ports/store.js";
import { Bell } from "./bell.js";
import { batchEvents, SharedPages } from "./pages.js";
import type { OutboxTail, TailListener } from "./tail.js";

/** Returns the function that places a stream. A stream holds nothing until it is read. */
export function eventStreams(store: Store, tail: OutboxTail): (query: EventQuery) => Promise<EventStream> {
  const shared = {
    tail,
    pages: new SharedPages(store.outbox),
    pace: new Pace(savedMs),
    crowds: new Map<string, number>(),
  };
  return async (query) => {
    tail.throwIfClosed();
    const start = query.after ?? (await store.outbox.bounds()).latest;
    // A bad cursor fails here, while a route can still answer with a status.
    if (query.after !== undefined) await store.outbox.read(start, 1);
    const batches = new Reader(shared, query, start).batches();
    return { start, [Symbol.asyncIterator]: () => batches };
  };
}

// The streams that follow the same tenants take turns, so that opening more of them takes no more of the thread
// that also dispatches jobs. A turn lasts several times as long as its work. That leaves one tenant 2,000 batches
// or 250,000 events a second, which a few streams never reach, and a crowd gets fewer and larger batches.
const turnMs = { batch: 0.5, event: 0.004, eventRead: 0.006 };
const savedMs = 50;
// A socket takes megabytes that nobody reads, so a crowd's events are rationed further, down to 30,000 a second.
const crowding = (streams: number) => Math.min(8, Math.max(1, streams / 16));

// How often a stream that has nothing to say tells its reader that the cursor has moved.
const idleMs = 2_000;

/** Pages through the outbox at its consumer's pace until it has caught up, and then shares the tail. */
class Reader implements TailListener {
  readonly jobId: string | undefined;
  readonly tenants: readonly string[] | undefined;
  /** Whose turns it takes. */
  readonly #party: string;
  readonly #pages: SharedPages;
  readonly #pace: Pace;
  /** How many streams each party is reading. */
  readonly #crowds: Map<string, number>;
  readonly #tail: OutboxTail;
  readonly #signal: AbortSignal | undefined;
  readonly #bell = new Bell();
  /** Ends the wait for a turn, which new events must not do. */
  readonly #leaving = new Bell();
  #cursor: string;
  /** While on the tail: the cursor that the buffer starts after. */
  #joinedAt: bigint | undefined;
  #buffer: JobEvent[] = [];
  #bufferBytes = 0;
  #isDropped = false;
  #failures = 0;

  constructor(
    {
      tail,
      pages,
      pace,
      crowds,
    }: { tail: OutboxTail; pages: SharedPages; pace: Pace; crowds: Map<string, number> },
    query: EventQuery,
    start: string,
  ) {
    this.jobId = query.jobId;
    this.tenants = query.tenants;
    this.#party = JSON.stringify(query.tenants?.toSorted() ?? query.jobId ?? null);
    this.#pages = pages;
    this.#pace = pace;
    this.#crowds = crowds;
    this.#tail = tail;
    this.#signal = query.signal;
    this.#cursor = start;
  }

  async *batches(): AsyncGenerator<{ events: JobEvent[]; cursor: string }> {
    // The consumer may never ask again after it aborts, so the tail is left at once.
    let isCounted = true;
    const leave = () => {
      if (isCounted) this.#count(-1);
      isCounted = false;
      this.#leave();
    };
    this.#count(1);
    this.#signal?.addEventListener("abort", leave);
    try {
      while (!this.#signal?.aborted) {
        this.#tail.throwIfClosed();
        if (this.#isDropped) throw fellBehind(this.#cursor);
        const before = this.#cursor;
        const isLive = this.#joinedAt !== undefined && BigInt(before) >= this.#joinedAt;
        const events = isLive ? this.#takeBuffered() : await this.#readPage();
        const eventMs = turnMs.event * crowding(this.#crowds.get(this.#party) ?? 0);
        if (events.length > 0) await this.#takeTurn(turnMs.batch + events.length * eventMs);
        if (this.#signal?.aborted) return;
        if (this.#cursor !== before) yield { events, cursor: this.#cursor };
        else if (isLive) await this.#bell.wait(idleMs);
      }
    } finally {
      this.#signal?.removeEventListener("abort", leave);
      leave();
    }
  }

  onEvent(event: JobEvent): void {
    if (!this.#wants(event)) return;
    this.#buffer.push(event);
    this.#bufferBytes += bytesOf(event);
    this.#bell.ring();
    if (this.#bufferBytes <= limits.eventBufferBytes) return;
    this.#isDropped = true;
    this.#leave();
  }

  onDismissed(): void {
    this.#leave();
  }

  async #readPage(): Promise<JobEvent[]> {
    try {
      const { events, cursor, more, isShared } = await this.#pages.read(this.#cursor);
      this.#failures = 0;
      if (!more && this.#joinedAt === undefined && !this.#isDropped && !this.#signal?.aborted) {
        // The tail may be a little ahead. The next page then fills the space up to where it was.
        this.#tail.join(this, cursor);
        this.#joinedAt = BigInt(this.#tail.cursor);
      }
      this.#cursor = cursor;
      if (!isShared && events.length > 0) await this.#takeTurn(events.length * turnMs.eventRead);
      return events.filter((event) => this.#wants(event));
    } catch (error) {
      if (!isOutage(error)) throw error;
      await this.#bell.wait(retryDelayMs(++this.#failures));
      return [];
    }
  }

  #count(change: number): void {
    const streams = (this.#crowds.get(this.#party) ?? 0) + change;
    if (streams > 0) this.#crowds.set(this.#party, streams);
    else this.#crowds.delete(this.#party);
  }

  async #takeTurn(costMs: number): Promise<void> {
    const waitMs = this.#pace.book(this.#party, costMs);
    if (waitMs > 0) await this.#leaving.wait(waitMs);
  }

  #takeBuffered(): JobEvent[] {
    const seen = BigInt(this.#cursor);
    const taken = this.#buffer.splice(0, batchEvents);
    for (const event of taken) this.#bufferBytes -= bytesOf(event);
    const reached = (this.#buffer.length > 0 && taken.at(-1)?.id) || this.#tail.cursor;
    if (BigInt(reached) > seen) this.#cursor = reached;
    else if (this.#buffer.length > 0) this.#bell.ring();
    return taken.filter((event) => BigInt(event.id) > seen);
  }

  #wants({ jobId, tenant }: JobEvent): boolean {
    return (this.jobId ?? jobId) === jobId && (this.tenants?.includes(tenant) ?? true);
  }

  #leave(): void {
    this.#tail.leave(this);
    this.#joinedAt = undefined;
    this.#buffer = [];
    this.#bufferBytes = 0;
    this.#bell.ring();
    this.#leaving.ring();
  }
}

/** About the size of the event as JSON. */
function bytesOf({ tenant, name, queue, reason }: JobEvent): number {
  return 200 + tenant.length + name.length + queue.length + (reason?.message.length ?? 0);
}

function fellBehind(cursor: string): EvenkeelError {
  return new EvenkeelError(
    "unavailable",
    `This stream was dropped because its reader fell more than ${limits.eventBufferBytes} bytes behind. Resume with after: ${show(cursor)}.`,
  );
}
