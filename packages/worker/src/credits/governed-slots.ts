import type { Consumer, Governor } from "@evenkeel/core";
import type { Slots } from "./slots.js";

const pollMs = 100;

/** Slots that a governor decides. `wake` asks for a call of `adjust`. */
export abstract class GovernedSlots implements Slots {
  protected readonly governor: Governor;
  protected readonly consumer: Consumer;
  readonly #stopWatching: () => void;

  constructor(governor: Governor, consumer: Consumer, wake: () => void) {
    this.governor = governor;
    this.consumer = consumer;
    // Without reservations nothing tells of a budget that others have used up, so that case polls as well.
    const timer = governor.watch && governor.tryReserve ? undefined : setInterval(wake, pollMs);
    const unwatch = governor.watch?.(wake);
    this.#stopWatching = () => {
      clearInterval(timer);
      unwatch?.();
    };
  }

  get size(): number {
    return this.governor.desiredConcurrency;
  }

  get spare(): number {
    return Math.max(this.governor.desiredConcurrency - this.governor.currentConcurrency, 0);
  }

  free(): void {
    this.governor.registerTaskEnd(this.consumer);
  }

  close(): void {
    this.#stopWatching();
    this.reset();
  }

  abstract adjust(room: number): number;
  abstract take(): boolean;
  abstract withdrawn(): void;
  abstract reset(): void;
}
