/** Lets one waiter sleep until there is news. A ring that comes before the wait is kept for it. */
export class Bell {
  #isRung = false;
  #wake: (() => void) | undefined;

  readonly ring = (): void => {
    this.#isRung = true;
    this.#wake?.();
  };

  async wait(atMostMs: number): Promise<void> {
    if (!this.#isRung) {
      const timer = setTimeout(this.ring, atMostMs);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      clearTimeout(timer);
    }
    this.#isRung = false;
    this.#wake = undefined;
  }
}
