/** Readings kept: three seconds, so that a lucky dip in a noisy signal is not taken for room. */
const kept = 12;
/** The part of the estimated room that is left for noise. */
const margin = 0.04;

/** Estimates from one signal's readings how many tasks it has room for. */
export class Forecast {
  #lowest: number;
  /** The pressure when no task last ran. */
  #idle: number;
  #recent: number[] = [];

  constructor(reading: number) {
    this.#lowest = reading <= 1 ? reading : 0;
    this.#idle = this.#lowest;
  }

  add(reading: number, inUse: number): void {
    if (reading > 1) {
      this.#recent = [];
      return;
    }
    this.#lowest = Math.min(this.#lowest, reading);
    if (inUse === 0 || reading < this.#idle) this.#idle = reading;
    this.#recent = [...this.#recent.slice(1 - kept), reading];
  }

  /** As if each of `level` tasks cost the same. It errs low, which is what keeps memory inside its limit. */
  room(level: number): number {
    // Tasks that are still filling their memory have not shown their cost yet.
    const latest = this.#recent.slice(-4);
    if (latest.every((reading, index) => reading > (latest[index - 1] ?? -1) + 0.001)) return level;
    // Pressure that stays when no task runs may be a neighbour's, or memory that our idle slots have kept.
    // Trusting it for one task at a time is safe in both cases.
    return Math.min(
      this.#roomAbove(this.#idle, level),
      Math.max(level + 1, this.#roomAbove(this.#lowest, level)),
    );
  }

  #roomAbove(baseline: number, level: number): number {
    const ours = Math.max(...this.#recent) - baseline;
    if (ours <= 0) return Infinity;
    // The small term keeps a rounding error from costing a slot.
    const tasks = Math.floor((level * (1 - baseline)) / ours + 1e-9);
    return tasks - Math.floor(tasks * margin);
  }
}
