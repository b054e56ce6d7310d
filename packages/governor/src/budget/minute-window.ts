const minuteMs = 60_000;

/** The starts of the last 60 seconds. It slides, so no two bursts meet at the turn of a minute. */
export class MinuteWindow {
  readonly #limit: number;
  #starts: number[] = [];
  #first = 0;

  constructor(limit = Infinity) {
    this.#limit = limit;
  }

  /** How many more tasks may start now. */
  room(now: number): number {
    return this.#limit - this.count(now);
  }

  count(now: number): number {
    while ((this.#starts[this.#first] ?? Infinity) + minuteMs <= now) this.#first += 1;
    if (this.#first * 2 > this.#starts.length) {
      this.#starts = this.#starts.slice(this.#first);
      this.#first = 0;
    }
    return this.#starts.length - this.#first;
  }

  record(now: number): void {
    if (this.#limit < Infinity) this.#starts.push(now);
  }

  /** When the oldest start that was last counted leaves the window. */
  get nextRoomAt(): number {
    return (this.#starts[this.#first] ?? Infinity) + minuteMs;
  }
}
