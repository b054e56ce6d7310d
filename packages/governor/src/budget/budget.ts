import type { Consumer, Reservation } from "@evenkeel/core";
import { Account, type Hold, placeMs, restMs, tripMs } from "./account.js";
import { MinuteWindow } from "./minute-window.js";
import type { RateLimits } from "./rate-limits.js";
import { Watchers } from "./watchers.js";

/**
 * Shares slots and starts between consumers. Nobody owns a share: a slot is kept from one consumer only
 * while another, which holds less, has just asked for it.
 */
export class Budget {
  readonly watchers = new Watchers();
  readonly #accounts = new Map<string, Account>();
  readonly #window: MinuteWindow;
  readonly #perConsumer: number | undefined;
  #size: number;
  #running = 0;
  #reserved = 0;
  #turns = 0;
  #peak = 0;

  constructor(size: number, rates: RateLimits) {
    this.#size = size;
    this.#window = new MinuteWindow(rates.maxTasksPerMinute);
    this.#perConsumer = rates.maxTasksPerMinutePerConsumer;
  }

  get size(): number {
    return this.#size;
  }

  get running(): number {
    return this.#running;
  }

  resize(size: number): void {
    if (size > this.#size) this.watchers.wake();
    this.#size = size;
    this.recallBeyond(size);
  }

  recallBeyond(size: number): void {
    const accounts = [...this.#accounts.values()].sort((a, b) => b.holds.size - a.holds.size);
    let excess = this.#running - size;
    for (const account of accounts) excess += account.countHolds((hold) => !hold.recalled);
    for (const account of accounts) {
      if (excess > 0) excess -= account.recall(excess, "excess", performance.now());
    }
  }

  /** The most slots that were in use at once since the last call. */
  takePeak(): number {
    const peak = this.#peak;
    this.#peak = this.#running;
    return peak;
  }

  /** True also for a consumer that is owed a slot, so that it goes on to ask and gets in line. */
  hasCapacity({ id }: Consumer): boolean {
    const account = this.#accounts.get(id);
    if (!account || account.running === 0 || this.#running + account.holds.size < this.#size) return true;
    for (const other of this.#accounts.values()) if (other.load > account.load + 1) return true;
    return false;
  }

  tryStart(consumer: Consumer): boolean {
    const now = performance.now();
    const account = this.#open(consumer, now);
    const { waitsUntil } = account;
    if (!this.#admit(account, true, now)) return false;
    if (consumer.staysInLine) account.waitsUntil = waitsUntil;
    this.#book(account, now);
    return true;
  }

  end({ id }: Consumer): void {
    const account = this.#accounts.get(id);
    // A stray call must not hand out a slot that someone else still uses.
    if (!account || account.running === 0) return;
    account.running -= 1;
    this.#running -= 1;
    this.watchers.wake();
  }

  stopWaiting({ id }: Consumer): void {
    const account = this.#accounts.get(id);
    if (!account || account.waitsUntil <= performance.now()) return;
    account.waitsUntil = -Infinity;
    this.watchers.wake();
  }

  tryReserve(consumer: Consumer, onRecall: () => void): Reservation | undefined {
    const now = performance.now();
    const account = this.#open(consumer, now);
    const resting = now < account.restsUntil;
    // A resting consumer may keep one credit out, if that leaves a slot for the others.
    if (resting && (account.holds.size > 0 || this.#free(now) < 2)) {
      this.watchers.wakeAt(account.restsUntil);
      return undefined;
    }
    if (!this.#admit(account, !resting && account.isHungry(now), now)) return undefined;

    const hold: Hold = { since: now, onRecall, recalled: undefined };
    account.holds.add(hold);
    this.#reserved += 1;
    return {
      start: () => {
        if (!account.holds.delete(hold)) return;
        this.#reserved -= 1;
        account.restsUntil = -Infinity;
        this.#book(account, performance.now());
        // It has work, so it may now be owed more.
        this.watchers.wake();
      },
      release: () => {
        if (!account.holds.delete(hold)) return;
        this.#reserved -= 1;
        if (hold.recalled === "idle") account.restsUntil = performance.now() + restMs;
        this.watchers.wake();
      },
    };
  }

  #open({ id }: Consumer, now: number): Account {
    let account = this.#accounts.get(id);
    if (!account) {
      for (const [key, other] of this.#accounts) if (other.isBlank(now)) this.#accounts.delete(key);
      account = new Account(this.#perConsumer);
      this.#accounts.set(id, account);
    }
    return account;
  }

  #free(now: number): number {
    return Math.min(this.#size - this.#running, this.#window.room(now)) - this.#reserved;
  }

  /** Only a `hungry` consumer gets in line. Any other takes what nobody wants. */
  #admit(account: Account, hungry: boolean, now: number): boolean {
    if (account.window.room(now) <= account.holds.size) {
      this.watchers.wakeAt(account.window.nextRoomAt);
      return false;
    }
    const free = this.#free(now);
    if (free > 0 && free > this.#owedToOthers(account, hungry, now)) {
      // Those who stood behind it may fit into what is left.
      if (account.waitsUntil > now && free > 1) this.watchers.wake();
      account.waitsUntil = -Infinity;
      account.turn = ++this.#turns;
      return true;
    }
    account.waitsUntil = hungry ? now + placeMs : -Infinity;
    if (hungry) this.#recallFor(account, now);
    // A watcher renews its place, or finds that the one ahead of it has lapsed.
    if (hungry || free > 0) this.watchers.wakeAt(now + placeMs / 2);
    this.watchers.wakeAt(this.#window.nextRoomAt);
    return false;
  }

  /** The slots that would bring everyone who waits level with `account`. */
  #owedToOthers(account: Account, hungry: boolean, now: number): number {
    let owed = 0;
    for (const other of this.#accounts.values()) {
      if (other === account || other.waitsUntil <= now) continue;
      if (!hungry) return Infinity;
      const behind = account.load - other.load + (other.turn < account.turn ? 1 : 0);
      owed += Math.max(0, Math.min(behind, other.window.room(now) - other.holds.size));
    }
    return owed;
  }

  /** Takes half from the largest holder: quick to empty an idle one, and two idle ones end up level. */
  #recallFor(account: Account, now: number): void {
    const holders = [...this.#accounts.values()].filter((other) => other !== account && other.holds.size > 0);
    for (const holder of holders.sort((a, b) => b.holds.size - a.holds.size)) {
      if (holder.countHolds((hold) => hold.recalled !== undefined) > 0) {
        // One answer at a time, but a holder that gives none does not shield the rest.
        if (now < holder.recalledAt + placeMs) return;
        continue;
      }
      const count = holder.recall(Math.ceil(holder.holds.size / 2), "idle", now);
      if (count === 0) this.watchers.wakeAt(now + tripMs);
      return;
    }
  }

  #book(account: Account, now: number): void {
    account.running += 1;
    account.startedAt = now;
    account.window.record(now);
    this.#window.record(now);
    this.#running += 1;
    // Credits on their way to a job are in use too: with short jobs they are most of the budget.
    const travelling = this.#reserved > 0 ? account.countHolds((hold) => now < hold.since + tripMs) : 0;
    this.#peak = Math.max(this.#peak, this.#running + travelling);
  }
}
