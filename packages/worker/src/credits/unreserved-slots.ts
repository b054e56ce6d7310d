import { GovernedSlots } from "./governed-slots.js";

/**
 * For a governor with no reservations. Credits follow its pre-check and book nothing, so it may refuse a job
 * that has arrived. That job goes back with no failure, and the worker waits before it asks again.
 */
export class UnreservedSlots extends GovernedSlots {
  #offered = 0;
  #restMs = 0;
  #restsUntil = 0;

  adjust(room: number): number {
    const { governor } = this;
    const mayAsk =
      governor.isRunning &&
      performance.now() >= this.#restsUntil &&
      governor.hasCapacityForTask(this.consumer);
    // Asking while the budget is spent is what earns a place in line. After a refusal, one job tests the water.
    const wanted = mayAsk ? Math.max(this.#restMs > 0 ? 0 : this.spare, 1) : 0;
    const change = Math.min(wanted, room) - this.#offered;
    this.#offered += change;
    return change;
  }

  take(): boolean {
    if (this.#offered > 0) this.#offered -= 1;
    if (this.governor.tryRegisterTaskStart(this.consumer)) {
      this.#restMs = 0;
      return true;
    }
    if (performance.now() >= this.#restsUntil) {
      // A refusal with slots to spare comes from a rate limit, which takes much longer to lift.
      this.#restMs = Math.min(Math.max(this.#restMs * 2, 50), this.spare > 0 ? 5_000 : 400);
      this.#restsUntil = performance.now() + this.#restMs;
    }
    return false;
  }

  withdrawn(): void {}

  reset(): void {
    this.#offered = 0;
    this.governor.stopWaiting?.(this.consumer);
  }
}
