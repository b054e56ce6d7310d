import type { Slots } from "./slots.js";

export class FixedSlots implements Slots {
  readonly size: number;
  spare: number;
  #offered = 0;

  constructor(size: number) {
    this.size = size;
    this.spare = size;
  }

  adjust(room: number): number {
    const change = Math.min(this.spare, room) - this.#offered;
    this.#offered += change;
    return change;
  }

  take(): boolean {
    // An Assign that crossed a withdrawal has no credit left to spend.
    if (this.#offered > 0) this.#offered -= 1;
    if (this.spare === 0) return false;
    this.spare -= 1;
    return true;
  }

  free(): void {
    this.spare += 1;
  }

  withdrawn(): void {}

  reset(): void {
    this.#offered = 0;
  }

  close(): void {}
}
