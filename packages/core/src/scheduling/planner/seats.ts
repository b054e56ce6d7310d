import type { Credit } from "../../ports/rounds.js";
import { estimateMsOf } from "../fairness/estimates.js";
import { capRoom, isHeldBack, reviewStanding, weightNow } from "../fairness/standing.js";
import { setWaitsForSeat, totalOf } from "../fairness/tier-totals.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Account, Lane, Share, TierTotal } from "../ledger/records.js";
import { Heap } from "./heap.js";
import { lanesFor } from "./lanes.js";

// A tier's `totalCap` is a number of seats. Lanes cannot share them out, since their tags do not compare, so a round
// first deals the free seats to the tier's tenants by a tag of the tier's own. A tenant that then comes to the front
// of a lane with no seat is parked in the tier's line. So a full tier has no share in any lane's way, and a seat that
// comes free wakes one tenant, however many wait.

/** The first `count` tenants in the tier's line. */
export interface LineNeed {
  total: TierTotal;
  count: number;
}

/** A tenant's workers may be busy, or at another replica. Others would take every seat before its slot came. */
const keepSeatMs = 3_000;
const spareInLine = 64;

interface Bid {
  account: Account;
  tag: number;
  step: number;
  /** How many of this round's slots it could use. */
  left: number;
}

/** One round's free seats. */
export class Seats {
  /** A tenant has left a line with no seat, so the next round may find one for those behind it. */
  hasMovedUp = false;
  readonly #dealt = new Map<Account, number>();
  /** Those that go to whoever comes first. */
  readonly #spare = new Map<TierTotal, number>();
  readonly #slots = new Map<Lane, number>();

  constructor(private readonly ledger: Ledger) {}

  /** A tenant has not used a seat that it was dealt, and another could have it in the next round. */
  get areAnyUnused(): boolean {
    return [...this.#dealt].some(([account, count]) => count > 0 && totalOf(this.ledger, account)?.waiting);
  }

  *deal(credits: readonly Credit[]): Generator<LineNeed, void> {
    const { ledger } = this;
    let slots = 0;
    for (const credit of credits) {
      if (credit.prefetch) continue;
      slots += credit.count;
      for (const lane of lanesFor(ledger, credit))
        this.#slots.set(lane, (this.#slots.get(lane) ?? 0) + credit.count);
    }
    for (const total of ledger.tierTotals.values()) {
      const room = total.cap - total.running;
      if (room <= 0 || slots === 0) continue;
      // A running job adds to its tenant's tag, so only the others are sure to be ahead of all who are not loaded.
      const isSure = ({ running, tierTag = 0 }: Account) => running === 0 && tierTag <= total.loadedTo;
      if (total.loadedTo < Infinity && this.#lineOf(total).filter(isSure).length < Math.min(room, slots))
        yield { total, count: total.running + Math.min(room, slots) + spareInLine };
      // With a seat for every slot and nobody in line, the lanes alone decide.
      const isScarce = room < slots || this.#lineOf(total).length > 0;
      this.#spare.set(total, isScarce ? this.#dealIn(total, Math.min(room, slots + spareInLine)) : room);
    }
  }

  /** Parks the tenants with no seat that are at the front of a lane, and returns how many there were. */
  clearFront(order: Heap<Share>): number {
    let parked = 0;
    for (let share = order.top; share; share = order.top) {
      const { account } = share;
      const total = totalOf(this.ledger, account);
      if (share.runnable) {
        if (!total || this.#dealt.get(account) || this.#spare.get(total)) break;
        catchUp(total, account);
        this.#setWaits(account, true);
        parked += 1;
      }
      order.dropTop();
    }
    return parked;
  }

  /** For a job that is about to start. */
  take(account: Account): void {
    const total = totalOf(this.ledger, account);
    if (!total) return;
    const dealt = this.#dealt.get(account);
    if (dealt) this.#dealt.set(account, dealt - 1);
    else this.#spare.set(total, (this.#spare.get(total) ?? 0) - 1);
    catchUp(total, account);
    total.clock = Math.max(total.clock, account.tierTag ?? 0);
  }

  /** Returns how many seats nobody has asked for. */
  #dealIn(total: TierTotal, seats: number): number {
    const { ledger } = this;
    const bids = new Heap(this.#bidsIn(total), (a, b) => a.tag - b.tag || a.step - b.step);
    const mayKeep = ledger.nowMs - (total.keptSinceMs ?? ledger.nowMs) < keepSeatMs;
    let left = seats;
    let isFirstAway = false;
    let isAnyAway = false;
    for (let bid = bids.top; bid && left > 0; bid = bids.top) {
      const { account } = bid;
      if (bid.left > 0) {
        // The clock has moved on while it stood in line, which was no idle time.
        if (account.waitsForSeat) total.clock = Math.min(total.clock, bid.tag);
        this.#setWaits(account, false);
        this.#dealt.set(account, (this.#dealt.get(account) ?? 0) + 1);
        bid.tag += bid.step;
        bid.left -= 1;
        left -= 1;
      } else if (this.#hasWork(account)) {
        isFirstAway ||= left === seats;
        isAnyAway = true;
        if (mayKeep) left -= 1;
        else this.#release(account);
      } else this.#release(account);
      if (bid.left > 0) bids.topChanged();
      else bids.dropTop();
    }
    // The time runs for as long as the line is headed by tenants whose workers stay away.
    const keptSinceMs = isFirstAway ? (total.keptSinceMs ?? ledger.nowMs) : isAnyAway ? ledger.nowMs : null;
    if (keptSinceMs !== total.keptSinceMs) ledger.dirty.tierTotals.add(total);
    total.keptSinceMs = keptSinceMs;
    return left;
  }

  #bidsIn(total: TierTotal): Bid[] {
    const { ledger } = this;
    const bids: Bid[] = [];
    for (const account of ledger.accounts.values()) {
      if (account.tier !== total.name) continue;
      const served = account.shares.filter(({ ready, lane }) => ready > 0 && this.#slots.has(lane));
      const [first] = served;
      const usable = served.reduce(
        (sum, { ready, lane }) => sum + Math.min(ready, this.#slots.get(lane) ?? 0),
        0,
      );
      const left = first && !isHeldBack(ledger, account) ? Math.min(usable, capRoom(ledger, account)) : 0;
      if (left === 0 && !account.waitsForSeat) continue;
      const own = (account.tierTag ?? 0) + provisionalOf(account);
      const tag = account.waitsForSeat ? own : Math.max(total.clock, own);
      const estimateMs = first ? estimateMsOf(first, first.window[0]?.rules?.estCostMs) : 0;
      bids.push({ account, tag, step: estimateMs / weightNow(ledger, account), left });
    }
    return bids;
  }

  #hasWork(account: Account): boolean {
    const isWaiting = ({ ready, lane }: Share) => ready > 0 && !this.ledger.queue(lane.queue).paused;
    return !isHeldBack(this.ledger, account) && account.shares.some(isWaiting);
  }

  /** It competes in its lanes again, and rejoins the line when a slot finds it there. */
  #release(account: Account): void {
    this.#setWaits(account, false);
    this.hasMovedUp = true;
  }

  #setWaits(account: Account, waits: boolean): void {
    setWaitsForSeat(this.ledger, account, waits);
    reviewStanding(this.ledger, account);
  }

  #lineOf({ name }: TierTotal): Account[] {
    return [...this.ledger.accounts.values()].filter(
      ({ tier, waitsForSeat }) => waitsForSeat && tier === name,
    );
  }
}

/** Idle time earns no credit. */
function catchUp(total: TierTotal, account: Account): void {
  account.tierTag = Math.max(account.tierTag ?? 0, total.clock - provisionalOf(account));
}

function provisionalOf({ shares, running }: Account): number {
  return running === 0 ? 0 : shares.reduce((sum, share) => sum + Number(share.provisional), 0) / 1e9;
}
