const ticksPerLimit = 5;

/**
 * Calls `onSilence` once when nothing has been heard for about `limitMs`, and `onQuiet` at intervals before that.
 * It counts its timer's ticks and not time, so a pause of this process does not pass for the other side's silence.
 */
export class SilenceWatch {
  readonly #timer: NodeJS.Timeout;
  #ticks = 0;

  constructor(limitMs: number, onSilence: () => void, onQuiet?: () => void) {
    this.#timer = setInterval(() => {
      this.#ticks += 1;
      if (this.#ticks === ticksPerLimit + 1) onSilence();
      else if (this.#ticks > 1 && this.#ticks <= ticksPerLimit) onQuiet?.();
    }, limitMs / ticksPerLimit).unref();
  }

  heard(): void {
    this.#ticks = 0;
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
