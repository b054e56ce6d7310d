/** How fast two machines' clocks may part. */
const drift = 1e-4;

/**
 * An estimate of the database's clock, for a round that plans before it has read anything. It errs only towards the
 * past, so nothing comes due early.
 */
export class Clock {
  /** The part of the time that tests have added, as last read. */
  offsetMs = 0;
  #readMs = -Infinity;
  #readAt = 0;

  /** `elapsed` is this process's own steady clock. */
  constructor(private readonly elapsed: () => number) {}

  get nowMs(): number {
    return this.#readMs + (this.elapsed() - this.#readAt) * (1 - drift);
  }

  /** Notes a reading that has just arrived. Every reading is somewhat late, so the one that says the most stands. */
  note(readMs: number): void {
    if (readMs < this.nowMs) return;
    this.#readMs = readMs;
    this.#readAt = this.elapsed();
  }

  reset(offsetMs: number): void {
    this.offsetMs = offsetMs;
    this.#readMs = -Infinity;
  }
}
