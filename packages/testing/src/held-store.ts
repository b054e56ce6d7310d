import type { Store } from "@evenkeel/core";
import { givingWayInRealTime } from "./giving-way-in-real-time.js";

/** The store as the test queue's dispatcher sees it: it starts jobs only when let, and notes what is due next. */
export class HeldStore {
  readonly store: Store;
  /** The queues that rounds may take jobs from. With none they only apply reports. */
  openQueues: readonly string[] = [];
  /** Jobs started and schedule ticks fired, so far. */
  moves = 0;
  #jobDueMs: number | null = null;
  #tickDueMs: number | null = null;

  constructor(store: Store) {
    this.store = {
      ...store,
      ...givingWayInRealTime(store, () => this.openQueues),
      rounds: {
        ...store.rounds,
        run: async (request) => {
          const queues = this.openQueues;
          const credits =
            queues.length === 0 ? [] : request.credits?.map((credit) => ({ ...credit, queues }));
          const result = await store.rounds.run({ ...request, credits });
          this.moves += result.assignments.length;
          for (const { job } of result.assignments) job.isClockStill = true;
          this.#jobDueMs = result.nextDueMs;
          // The dispatcher would set a timer by it, and no real wait brings this clock closer.
          return { ...result, nextDueMs: null };
        },
      },
      // A test must find its jobs, however far it has moved the clock.
      upkeep: { ...store.upkeep, retain: async () => ({ jobs: 0, events: 0, more: false }) },
      schedules: {
        ...store.schedules,
        fire: async () => {
          const result = await store.schedules.fire();
          this.moves += result.fired;
          this.#tickDueMs = result.nextDueMs;
          return { ...result, nextDueMs: null };
        },
      },
    };
  }

  /** Until a delay, a back-off, a rate limit or a schedule comes due, as of the last passes. */
  get nextDueMs(): number {
    return Math.min(this.#jobDueMs ?? Infinity, this.#tickDueMs ?? Infinity);
  }
}
