import type { Assignment, Credit } from "@evenkeel/core";
import { sizes } from "@evenkeel/core/kit";
import type { Session } from "../sessions/session.js";
import { isSheltered, type Shelter } from "./shelter.js";
import { WeightedOffer } from "./weighted-offer.js";

/** Workers of one size with the same queues: a job that none of some can run, none of the rest can. */
interface Kind {
  key: string;
  sizeRank: number;
  queues: readonly string[];
  members: number;
  /** Those with credits, the least recently served first. */
  ready: Set<Session>;
  /** How many of their credits the next round is offered. */
  window: number;
  /** It gets no job before this time, since its inputs have taken enough from sheltered queues. */
  restsUntil: number;
}

export interface Offer {
  /** In the order to spend them. */
  credits: Credit[];
  /** By worker id. */
  sessions: Map<string, Session>;
  /** Credits for free slots, by kind of worker. */
  kinds: Map<Kind, { offered: number; spent: number }>;
  /** Counts down to zero when the round spends all the prefetch credits that it had room for. */
  unspentPrefetch: number;
  /** For the sessions whose queues have weights. */
  weighted: Map<Session, WeightedOffer>;
  shelter: Shelter | undefined;
  /** When the first of the kinds that were left out to rest may be served again. */
  restEndsAt: number;
}

const minWindow = 32;
const maxWindow = 1_000;
/** Beside a sheltered queue: the inputs that one round gives a worker, and those that a kind gets in a millisecond. */
const limitedBytes = { perRound: 256 * 1024, perMs: 12 * 1024 };
/** A shorter rest would cost more than it saves. */
const leastRestMs = 5;

/**
 * Chooses the credits for each round. A kind offers about twice what it has been spending, so a thousand idle
 * workers cost a round no more than a few would; when all of an offer is spent, a wider one follows at once.
 */
export class CreditPool {
  readonly #kinds = new Map<string, Kind>();
  readonly #kindOf = new Map<Session, Kind>();
  /** The sessions that may have prefetch credits. */
  readonly #prefetching = new Set<Session>();

  constructor(private readonly maxSilenceMs: number) {}

  /** Notes that a session may have credits. True when it was not yet in line for jobs. */
  add(session: Session): boolean {
    // Until its first frame has arrived in full, there is none that an Assign could name.
    if (session.credits === 0 || session.lastFrame === 0 || !session.worker) return false;
    let kind = this.#kindOf.get(session);
    if (!kind) {
      const { size, queues } = session.worker;
      const key = [size, ...queues].join("\0");
      const sizeRank = sizes.indexOf(size);
      kind = this.#kinds.get(key) ?? {
        key,
        sizeRank,
        queues,
        members: 0,
        ready: new Set(),
        window: minWindow,
        restsUntil: 0,
      };
      kind.members += 1;
      this.#kinds.set(key, kind);
      this.#kindOf.set(session, kind);
    }
    if (session.prefetch > 0) this.#prefetching.add(session);
    if (kind.ready.has(session)) return false;
    kind.ready.add(session);
    return true;
  }

  remove(session: Session): void {
    const kind = this.#kindOf.get(session);
    if (!kind) return;
    this.#kindOf.delete(session);
    this.#prefetching.delete(session);
    kind.ready.delete(session);
    if (--kind.members === 0) this.#kinds.delete(kind.key);
  }

  /**
   * About `budget` credits at most, but at least one of each kind: no kind's jobs may hide behind another's. They
   * are set aside until `release`, so several offers can be out at once.
   */
  offer(budget: number, shelter?: Shelter): Offer {
    const offer: Offer = {
      credits: [],
      sessions: new Map(),
      kinds: new Map(),
      weighted: new Map(),
      unspentPrefetch: Infinity,
      shelter,
      restEndsAt: Infinity,
    };
    if (budget === 0) return offer;
    const now = performance.now();
    // Small workers first, which leaves large ones free for large jobs.
    const kinds = [...this.#kinds.values()].sort((a, b) => a.sizeRank - b.sizeRank);
    for (const kind of kinds)
      if (rests(kind, now)) offer.restEndsAt = Math.min(offer.restEndsAt, kind.restsUntil);
    const prefetchers = this.#prefetchers(now).filter((session) => !rests(this.#kindOf.get(session), now));
    const prefetchQueues = new Set(prefetchers.flatMap(({ worker }) => worker?.queues ?? []));
    const lines = kinds
      .filter((kind) => !rests(kind, now))
      .map((kind) => {
        // A job must not wait at a busy worker only because the round was not told of a free slot.
        const isRival = kind.queues.some((queue) => prefetchQueues.has(queue));
        return this.#lineUp(kind, isRival ? maxWindow : kind.window, now);
      })
      .filter(({ wanted }) => wanted > 0);
    const total = lines.reduce((sum, { wanted }) => sum + wanted, 0);
    const scale = Math.min(1, budget / total);
    const limited = lines.reduce((sum, { kind, wanted }) => sum + (isLimited(offer, kind) ? wanted : 0), 0);
    const limitedScale = Math.min(scale, (shelter?.most ?? Infinity) / limited);
    for (const { kind, sessions, wanted } of lines) {
      const offered = Math.max(1, Math.floor(wanted * (isLimited(offer, kind) ? limitedScale : scale)));
      deal(offer, sessions, offered, false);
      offer.kinds.set(kind, { offered, spent: 0 });
    }
    const isAnyLimited = prefetchers.some(({ worker }) => isLimited(offer, worker));
    const limitedRoom = shelter && isAnyLimited ? shelter.most - limited : Infinity;
    const room = Math.min(Math.min(budget, maxWindow) - total, limitedRoom);
    if (room > 0 && deal(offer, prefetchers, room, true) === room) offer.unspentPrefetch = room;
    return offer;
  }

  /** Call it once when the offer's round has ended, whether or not it committed. */
  release(offer: Offer): void {
    for (const { workerId, count } of offer.credits) {
      const session = offer.sessions.get(workerId);
      if (session) session.creditsOnOffer -= count;
    }
  }

  /** Takes one credit of an offer. False when the session has closed, or withdrawn it, since. */
  spend(offer: Offer, session: Session, job: Assignment, isPrefetched = false): boolean {
    const kind = this.#kindOf.get(session);
    if (!kind || session.credits === 0) return false;
    const count = offer.kinds.get(kind);
    if (isPrefetched) offer.unspentPrefetch -= 1;
    else if (count) count.spent += 1;
    session.credits -= 1;
    if (job.input && isLimited(offer, kind))
      kind.restsUntil = Math.max(kind.restsUntil, performance.now()) + job.input.length / limitedBytes.perMs;
    if (session.queueTime) offer.weighted.get(session)?.spend(job, isPrefetched);
    if (this.#prefetching.delete(session)) this.#prefetching.add(session);
    kind.ready.delete(session);
    if (session.credits > 0) kind.ready.add(session);
    return true;
  }

  /** Learns from a committed round. True when credits that it was not offered may find jobs. */
  settle(offer: Offer, wasCutShort: boolean): boolean {
    let more = offer.unspentPrefetch === 0;
    if (!wasCutShort) for (const weighted of offer.weighted.values()) weighted.settle();
    for (const [kind, { offered, spent }] of offer.kinds) {
      if (spent < offered) {
        if (!wasCutShort)
          kind.window = Math.max(minWindow, kind.window >> 1, Math.min(kind.window, 2 * spent));
      } else if (kind.ready.size > 0) {
        kind.window = Math.min(maxWindow, kind.window * 4);
        more = true;
      }
      // To the back, for kinds that share a queue.
      if (spent > 0 && this.#kinds.get(kind.key) === kind) {
        this.#kinds.delete(kind.key);
        this.#kinds.set(kind.key, kind);
      }
    }
    return more;
  }

  #lineUp(kind: Kind, window: number, now: number): { kind: Kind; sessions: Session[]; wanted: number } {
    const sessions: Session[] = [];
    let credits = 0;
    for (const session of kind.ready) {
      if (sessions.length === window) break;
      // The session's next frame puts it back in line.
      if (!this.#mayBeServed(session, now)) kind.ready.delete(session);
      else if (slotCreditsOf(session) > 0) {
        sessions.push(session);
        credits += slotCreditsOf(session);
      }
    }
    return { kind, sessions, wanted: Math.min(window, credits) };
  }

  #prefetchers(now: number): Session[] {
    for (const session of this.#prefetching) {
      if (session.prefetch === 0 || !this.#mayBeServed(session, now)) this.#prefetching.delete(session);
    }
    return [...this.#prefetching].filter((session) => creditsOf(session) > 0);
  }

  /** A job sent to a dead worker waits out a whole lease. */
  #mayBeServed(session: Session, now: number): boolean {
    const { credits, heardAt, isCongested, inputRoom = Infinity } = session;
    return credits > 0 && now - heardAt <= this.maxSilenceMs && !isCongested && inputRoom > 0;
  }
}

const rests = (kind: Kind | undefined, now: number) => (kind?.restsUntil ?? 0) > now + leastRestMs;

const isLimited = ({ shelter }: Offer, workers: { queues: readonly string[] } | undefined) =>
  shelter !== undefined && !isSheltered(shelter, workers?.queues);

/** Those that are not on offer already. */
const creditsOf = (session: Session) => session.credits - session.creditsOnOffer;

/**
 * Those with a free slot behind them. They are counted from the other end, so that Assigns which are still on their
 * way to the worker, and which it will start in any slot that it has free, use these up first.
 */
const slotCreditsOf = (session: Session) => creditsOf(session) - session.prefetch;

/**
 * Deals up to `total` credits round the sessions, singly at first, so that however few jobs there are, they spread
 * evenly. Returns how many it dealt.
 */
function deal(offer: Offer, sessions: Session[], total: number, prefetch: boolean): number {
  const leftOf = prefetch ? creditsOf : slotCreditsOf;
  let left = total;
  let each = 0;
  for (let hands = sessions; left > 0 && hands.length > 0; hands = hands.filter((hand) => leftOf(hand) > 0)) {
    const step =
      hands.length === 1 ? left : Math.max(1, Math.min(each >> 2, Math.floor(left / hands.length)));
    for (const session of hands) {
      if (left === 0 || !session.worker) break;
      const { workerId, session: number, size, queues } = session.worker;
      const count = Math.min(step, left, leftOf(session));
      if (count === 0) continue;
      const credit: Credit = { workerId, session: number, size, queues, count, inputRoom: session.inputRoom };
      if (isLimited(offer, session.worker))
        credit.inputRoom = Math.min(credit.inputRoom ?? Infinity, limitedBytes.perRound);
      if (prefetch) credit.prefetch = true;
      if (session.queueTime) {
        const weighted = offer.weighted.get(session) ?? new WeightedOffer(session.queueTime);
        offer.weighted.set(session, weighted);
        weighted.weigh(credit);
      }
      offer.credits.push(credit);
      offer.sessions.set(workerId, session);
      session.creditsOnOffer += count;
      left -= count;
    }
    each += step;
  }
  return total - left;
}
