import { MinuteWindow } from "./minute-window.js";

/** A place in line outlasts a poll every 500 ms, and not much more. */
export const placeMs = 1_000;
/** Time enough for a credit to reach a dispatcher and bring a job back. An older reservation is idle. */
export const tripMs = 100;
/** How long a consumer that gave up an idle reservation leaves the slot to others. */
export const restMs = 500;

/** Another consumer wants a slot that sits unused, or the budget has shrunk. */
type RecallReason = "idle" | "excess";

export interface Hold {
  readonly since: number;
  readonly onRecall: () => void;
  recalled: RecallReason | undefined;
}

/** What one consumer holds and waits for. */
export class Account {
  running = 0;
  /** Its reservations, oldest first. */
  readonly holds = new Set<Hold>();
  readonly window: MinuteWindow;
  /** The number of its latest grant. Between equals, the one served longest ago goes first. */
  turn = 0;
  waitsUntil = -Infinity;
  restsUntil = -Infinity;
  startedAt = -Infinity;
  recalledAt = -Infinity;

  constructor(maxTasksPerMinute: number | undefined) {
    this.window = new MinuteWindow(maxTasksPerMinute);
  }

  get load(): number {
    return this.running + this.holds.size;
  }

  /** Whether one more reservation is likely to be spent. */
  isHungry(now: number): boolean {
    return this.holds.size === 0 || now < this.startedAt + tripMs;
  }

  /** Whether forgetting it would change nothing. */
  isBlank(now: number): boolean {
    const busyUntil = Math.max(this.waitsUntil, this.restsUntil, this.startedAt + placeMs);
    return this.load === 0 && now >= busyUntil && this.window.count(now) === 0;
  }

  /** Asks for up to `count` reservations, and says how many it asked for. */
  recall(count: number, reason: RecallReason, now: number): number {
    const madeBy = reason === "idle" ? now - tripMs : now;
    const chosen = [...this.holds].filter((hold) => !hold.recalled && hold.since <= madeBy).slice(0, count);
    for (const hold of chosen) {
      hold.recalled = reason;
      this.recalledAt = now;
      queueMicrotask(() => this.holds.has(hold) && hold.onRecall());
    }
    return chosen.length;
  }

  countHolds(matches: (hold: Hold) => boolean): number {
    let count = 0;
    for (const hold of this.holds) if (matches(hold)) count += 1;
    return count;
  }
}
