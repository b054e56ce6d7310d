/** The weight of the latest sample in each average. */
const smoothing = 0.1;
/** A slower answer is an outage, and says nothing of the rounds after it. */
const maxRoundMs = 1_000;
/** Long enough that a pause for garbage collection does not pass for falling behind. */
const minPatienceMs = 250;
const minRateWindowMs = 50;
const maxHeldBytes = 16 * 1024 * 1024;

/** Measures how fast a worker gets through jobs and how long it waits for more, to tell how many it should hold. */
export class Pace {
  #roundMs: number | undefined;
  #jobMs: number | undefined;
  #inputBytes = 0;
  /** The jobs that have ended, each counted for less as it recedes, as of `#countedAt`. */
  #recentEnds = 0;
  #countedAt = 0;
  #newEnds = 0;

  /** A held job that has waited this long shows that the worker has fallen behind. */
  get patienceMs(): number {
    return Math.max(minPatienceMs, 8 * (this.#roundMs ?? 0));
  }

  /** A request for jobs took this long to be answered. */
  answered(ms: number): void {
    this.#roundMs = average(this.#roundMs, Math.min(ms, maxRoundMs));
  }

  ended(slotMs: number, inputBytes: number): void {
    this.#newEnds += 1;
    // One very long job among quick ones must not outweigh the next hundred.
    this.#jobMs = average(this.#jobMs, Math.min(slotMs, 2 * this.patienceMs));
    this.#inputBytes = average(this.#inputBytes, inputBytes);
  }

  fellBehind(): void {
    this.#recentEnds = 0;
    this.#newEnds = 0;
  }

  /** How many jobs the worker would start in two rounds' time. */
  jobsAhead(slots: number, now: number): number {
    if (this.#roundMs === undefined || this.#jobMs === undefined) return 0;
    const windowMs = Math.max(minRateWindowMs, 4 * this.#roundMs);
    this.#recentEnds = this.#recentEnds * Math.exp((this.#countedAt - now) / windowMs) + this.#newEnds;
    this.#countedAt = now;
    this.#newEnds = 0;
    // Slots that started together end together, so a held job may have to wait for the whole length of a job.
    if (this.#jobMs > this.patienceMs / 2) return 0;
    // Each rate errs on the high side. The recent one does so just after many jobs have ended at once, and that of
    // the slots when long jobs occupy some of them, or a governor holds starts back.
    const perMs = Math.min(this.#recentEnds / windowMs, slots / this.#jobMs);
    const jobs = 2 * this.#roundMs * perMs;
    return jobs < 0.25 ? 0 : Math.ceil(Math.min(jobs, maxHeldBytes / this.#inputBytes));
  }
}

function average(before: number | undefined, sample: number): number {
  return before === undefined ? sample : before + smoothing * (sample - before);
}
