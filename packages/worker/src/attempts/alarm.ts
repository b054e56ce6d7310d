/** One timer for many deadlines. It only moves earlier, so most deadlines cost a comparison. */
export class Alarm {
  readonly #ring: () => void;
  #at = Number.POSITIVE_INFINITY;
  #timer: NodeJS.Timeout | undefined;

  constructor(ring: () => void) {
    this.#ring = ring;
  }

  /** Rings at `at`, an instant of `performance.now()`, or at an earlier one that is already set. */
  ringBy(at: number): void {
    if (at >= this.#at) return;
    this.clear();
    this.#at = at;
    this.#wait();
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#at = Number.POSITIVE_INFINITY;
  }

  #wait(): void {
    const ms = Math.min(Math.max(Math.ceil(this.#at - performance.now()), 0), 2 ** 31 - 1);
    this.#timer = setTimeout(() => {
      // Timers run on a coarser clock, and can fire a little early.
      if (performance.now() < this.#at) return this.#wait();
      this.clear();
      this.#ring();
    }, ms);
  }
}
