/**
 * Spreads out the work that is done for one party, such as a tenant. Each piece takes a stretch of that party's own
 * time line, so a party that asks for more than fits waits longer and longer, and nobody else waits with it.
 */
export class Pace {
  readonly #savedMs: number;
  readonly #longestWaitMs: number;
  readonly #freeAt = new Map<string, number>();
  #sweepAt = 0;

  /** A party that has been idle may use up to `savedMs` at once. Work that would wait for over `longestWaitMs` is let off the rest. */
  constructor(savedMs: number, longestWaitMs = Infinity) {
    this.#longestWaitMs = longestWaitMs;
    this.#savedMs = savedMs;
  }

  /** Books `costMs`, and returns how long the party must wait for the start of that stretch. */
  book(party: string, costMs: number): number {
    const now = performance.now();
    const earliest = now - this.#savedMs;
    if (now >= this.#sweepAt) {
      this.#sweepAt = now + sweepMs;
      for (const [each, freeAt] of this.#freeAt) if (freeAt <= earliest) this.#freeAt.delete(each);
    }
    const freeAt = Math.max(earliest, this.#freeAt.get(party) ?? earliest);
    const startAt = Math.min(freeAt, now + this.#longestWaitMs);
    this.#freeAt.set(party, startAt + costMs);
    return Math.max(0, startAt - now);
  }
}

const sweepMs = 10_000;
