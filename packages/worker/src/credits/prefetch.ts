import type { Assignment, AttemptRef } from "@evenkeel/core";
import { Alarm } from "../attempts/alarm.js";
import type { Lease } from "../attempts/attempt.js";
import { Pace } from "./pace.js";

/** A job that is leased to this worker and waits for a slot. */
export interface HeldJob {
  job: Assignment;
  lease: Lease;
  heldAt: number;
}

/**
 * The jobs that a worker holds ahead of its slots, and the credits that it has out for more. A held job gets no
 * heartbeats: it starts or goes back long before it needs one.
 */
export class Prefetch {
  readonly pace = new Pace();
  readonly #limit: number;
  readonly #alarm: Alarm;
  #held: HeldJob[] = [];
  #offered = 0;
  #isBehind = false;

  /** `wake` asks for calls of `takeOverdue` and `adjust`. */
  constructor(limit: number, wake: () => void) {
    this.#limit = limit;
    this.#alarm = new Alarm(wake);
  }

  get size(): number {
    return this.#held.length;
  }

  /** The held jobs and the credits for more, which is what a Ready tells the dispatcher. */
  get depth(): number {
    return this.#held.length + this.#offered;
  }

  /** An Assign has come when no credit for a free slot was out. */
  spend(): void {
    if (this.#offered > 0) this.#offered -= 1;
  }

  /** False when there is no room, since the Assign crossed a withdrawal. */
  hold(held: HeldJob): boolean {
    return this.#held.length < this.#limit && this.#held.push(held) > 0;
  }

  takeNext(): HeldJob | undefined {
    return this.#held.shift();
  }

  take({ jobId, attempt }: AttemptRef): HeldJob | undefined {
    const index = this.#held.findIndex(({ job }) => job.jobId === jobId && job.attempt === attempt);
    return index === -1 ? undefined : this.#held.splice(index, 1)[0];
  }

  takeAll(): HeldJob[] {
    return this.#held.splice(0);
  }

  /** Once the oldest job has waited too long, all go back, since the others would wait longer still. */
  takeOverdue(now: number, heartbeatMs: number): HeldJob[] {
    if (this.depth === 0) return [];
    // With no job held, the alarm still rings, so that a worker that has gone idle withdraws its credits.
    const dueAt = (this.#held[0]?.heldAt ?? now) + Math.min(this.pace.patienceMs, heartbeatMs);
    if (now < dueAt) {
      this.#alarm.ringBy(dueAt);
      return [];
    }
    this.#isBehind = true;
    this.pace.fellBehind();
    return this.takeAll();
  }

  /**
   * The credits to add, or to withdraw, in the frame that is about to go, for a depth of no more than `room`.
   * `isQuiet` tells whether the dispatcher has answered all that it was asked.
   */
  adjust(slots: number, room: number, now: number, isQuiet: () => boolean): number {
    const wanted = Math.min(this.pace.jobsAhead(slots, now), this.#limit, room);
    let change = Math.max(wanted - this.depth, -this.#offered);
    // An Assign that crosses a withdrawal is wasted, so a small surplus is left to be used up.
    const mustWithdraw = this.#isBehind || this.depth > room;
    if (change < 0 && !mustWithdraw && (this.depth <= 2 * wanted || !isQuiet())) change = 0;
    this.#isBehind = false;
    this.#offered += change;
    if (change > 0) this.#alarm.ringBy(now + this.pace.patienceMs);
    return change;
  }

  /** The stream is gone. The next Hello will not list the held jobs, and that hands them back. */
  reset(): void {
    this.#held = [];
    this.#offered = 0;
    this.#alarm.clear();
  }
}
