/** A round that takes this long has lost its database, whatever the connection believes. */
const stuckMs = 10_000;

/** Whether the rounds reach the database, and since when. */
export class Health {
  /** When the last outage ended. */
  recoveredAt = -Infinity;
  #hasFailed = false;
  /** Of the rounds in flight, which end in this order. */
  readonly #startedAt: number[] = [];

  /** A round slower than `stallMs` has held heartbeats up as an outage would. */
  constructor(private readonly stallMs: number) {}

  get isUp(): boolean {
    return !this.#hasFailed && this.#roundMs() < stuckMs;
  }

  /** Whether heartbeats that arrive now are being written. */
  get isKeepingUp(): boolean {
    return !this.#hasFailed && this.#roundMs() < this.stallMs;
  }

  roundStarted(): void {
    this.#startedAt.push(performance.now());
  }

  /** Returns the round's duration. */
  roundEnded(isCommitted: boolean): number {
    const durationMs = this.#roundMs();
    if (isCommitted && !this.isKeepingUp) this.recoveredAt = performance.now();
    this.#hasFailed = !isCommitted;
    this.#startedAt.shift();
    return durationMs;
  }

  #roundMs(): number {
    const [startedAt] = this.#startedAt;
    return startedAt === undefined ? 0 : performance.now() - startedAt;
  }
}
