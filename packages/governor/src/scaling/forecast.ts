/** Estimates from one signal's readings how many tasks it has room for. */
export class Forecast {
  /** The pressure that is not ours. */
  #baseline: number;
  #recent: number[] = [];

  constructor(reading: number) {
    this.#baseline = reading <= 1 ? reading : 0;
  }

  add(reading: number, inUse: number): void {
    if (reading > 1) return;
    if (inUse === 0 || reading < this.#baseline) this.#baseline = reading;
    this.#recent = [...this.#recent.slice(-3), reading];
  }

  /** As if each of `level` tasks cost the same. It errs low, which is what keeps memory inside its limit. */
  room(level: number): number {
    const ours = Math.max(...this.#recent) - this.#baseline;
    if (ours <= 0) return Infinity;
    // Tasks that are still filling their memory have not shown their cost yet.
    const climbing = this.#recent.every(
      (reading, index) => reading > (this.#recent[index - 1] ?? -1) + 0.001,
    );
    return climbing ? level : Math.floor((level * (1 - this.#baseline)) / ours + 1e-9);
  }
}
