import type { Consumer, Governor, Reservation } from "@evenkeel/core";
import { GovernedSlots } from "./governed-slots.js";

/** Each credit is backed by a reservation, so an Assign is never refused and an idle worker spends no rate. */
export class ReservedSlots extends GovernedSlots {
  /** Oldest first. */
  readonly #offered = new Set<Reservation>();
  readonly #recalled = new Set<Reservation>();
  #withdrawing: Reservation[] = [];
  #awaitsAck = false;
  readonly #wake: () => void;

  constructor(governor: Governor, consumer: Consumer, wake: () => void) {
    super(governor, consumer, wake);
    this.#wake = wake;
  }

  adjust(room: number): number {
    // One change at a time, so that an Assign which crosses a withdrawal is never taken for a newer credit's.
    if (this.#awaitsAck) return 0;
    if (room === 0) this.governor.stopWaiting?.(this.consumer);
    const withdrawn = this.#withdraw(room);
    return withdrawn > 0 ? -withdrawn : this.#reserve(room);
  }

  take(): boolean {
    const [oldest] = this.#offered;
    const reservation = oldest ?? this.#withdrawing.shift();
    if (!reservation) return false;
    this.#offered.delete(reservation);
    // A recalled reservation has become a booking, and the governor asks again if it still wants a slot.
    this.#recalled.delete(reservation);
    reservation.start();
    return true;
  }

  withdrawn(): void {
    this.#awaitsAck = false;
    for (const reservation of this.#withdrawing.splice(0)) reservation.release();
  }

  reset(): void {
    this.#withdraw(0);
    this.withdrawn();
    this.governor.stopWaiting?.(this.consumer);
  }

  #withdraw(room: number): number {
    if (this.#recalled.size === 0 && this.#offered.size <= room) return 0;
    for (const reservation of this.#recalled) {
      if (this.#offered.delete(reservation)) this.#withdrawing.push(reservation);
    }
    this.#recalled.clear();
    for (const reservation of [...this.#offered].slice(room)) {
      this.#offered.delete(reservation);
      this.#withdrawing.push(reservation);
    }
    this.#awaitsAck = this.#withdrawing.length > 0;
    return this.#withdrawing.length;
  }

  #reserve(room: number): number {
    const before = this.#offered.size;
    while (this.#offered.size < room) {
      const reservation = this.governor.tryReserve?.(this.consumer, () => {
        if (reservation) this.#recalled.add(reservation);
        this.#wake();
      });
      if (!reservation) break;
      this.#offered.add(reservation);
    }
    return this.#offered.size - before;
  }
}
