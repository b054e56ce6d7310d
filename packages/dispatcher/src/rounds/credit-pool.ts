import type { Credit } from "@evenkeel/core";
import { sizes } from "@evenkeel/core/kit";
import type { Session } from "../sessions/session.js";

/** Workers of one size with the same queues: a job that none of some can run, none of the rest can. */
interface Kind {
  key: string;
  sizeRank: number;
  members: number;
  /** Those with credits, the least recently served first. */
  ready: Set<Session>;
  /** How many of their credits the next round is offered. */
  window: number;
}

export interface Offer {
  /** In the order to spend them. */
  credits: Credit[];
  /** By worker id. */
  sessions: Map<string, Session>;
  /** Credits, by kind of worker. */
  kinds: Map<Kind, { offered: number; spent: number }>;
}

const minWindow = 32;
const maxWindow = 1_000;

/**
 * Chooses the credits for each round. A kind offers about twice what it has been spending, so a thousand idle
 * workers cost a round no more than a few would; when all of an offer is spent, a wider one follows at once.
 */
export class CreditPool {
  readonly #kinds = new Map<string, Kind>();
  readonly #kindOf = new Map<Session, Kind>();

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
      kind = this.#kinds.get(key) ?? { key, sizeRank, members: 0, ready: new Set(), window: minWindow };
      kind.members += 1;
      this.#kinds.set(key, kind);
      this.#kindOf.set(session, kind);
    }
    if (kind.ready.has(session)) return false;
    kind.ready.add(session);
    return true;
  }

  remove(session: Session): void {
    const kind = this.#kindOf.get(session);
    if (!kind) return;
    this.#kindOf.delete(session);
    kind.ready.delete(session);
    if (--kind.members === 0) this.#kinds.delete(kind.key);
  }

  /** About `budget` credits at most, but at least one of each kind: no kind's jobs may hide behind another's. */
  offer(budget: number): Offer {
    const offer: Offer = { credits: [], sessions: new Map(), kinds: new Map() };
    if (budget === 0) return offer;
    const now = performance.now();
    // Small workers first, which leaves large ones free for large jobs.
    const lines = [...this.#kinds.values()]
      .sort((a, b) => a.sizeRank - b.sizeRank)
      .map((kind) => this.#lineUp(kind, now))
      .filter(({ wanted }) => wanted > 0);
    const scale = Math.min(1, budget / lines.reduce((sum, { wanted }) => sum + wanted, 0));
    for (const { kind, sessions, wanted } of lines) {
      const offered = Math.max(1, Math.floor(wanted * scale));
      deal(sessions, offered, offer);
      offer.kinds.set(kind, { offered, spent: 0 });
    }
    return offer;
  }

  /** Takes one credit of an offer. False when the session has closed, or withdrawn it, since. */
  spend(offer: Offer, session: Session): boolean {
    const kind = this.#kindOf.get(session);
    const count = kind && offer.kinds.get(kind);
    if (!kind || !count || session.credits === 0) return false;
    count.spent += 1;
    session.credits -= 1;
    kind.ready.delete(session);
    if (session.credits > 0) kind.ready.add(session);
    return true;
  }

  /** Learns from a committed round. True when credits that it was not offered may find jobs. */
  settle(offer: Offer, wasCutShort: boolean): boolean {
    let more = false;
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

  #lineUp(kind: Kind, now: number): { kind: Kind; sessions: Session[]; wanted: number } {
    const sessions: Session[] = [];
    let credits = 0;
    for (const session of kind.ready) {
      if (sessions.length === kind.window) break;
      // A job sent to a dead worker waits out a whole lease. The session's next frame puts it back in line.
      if (session.credits === 0 || now - session.heardAt > this.maxSilenceMs || session.isCongested) {
        kind.ready.delete(session);
      } else {
        sessions.push(session);
        credits += session.credits;
      }
    }
    return { kind, sessions, wanted: Math.min(kind.window, credits) };
  }
}

/** Deals credits round the sessions, singly at first, so that however few jobs there are, they spread evenly. */
function deal(sessions: Session[], total: number, offer: Offer): void {
  let left = total;
  let each = 0;
  for (
    let hands = sessions;
    left > 0 && hands.length > 0;
    hands = hands.filter(({ credits }) => credits > each)
  ) {
    const step =
      hands.length === 1 ? left : Math.max(1, Math.min(each >> 2, Math.floor(left / hands.length)));
    for (const session of hands) {
      if (left === 0 || !session.worker) break;
      const { workerId, session: number, size, queues } = session.worker;
      const count = Math.min(step, left, session.credits - each);
      offer.credits.push({ workerId, session: number, size, queues, count });
      offer.sessions.set(workerId, session);
      left -= count;
    }
    each += step;
  }
}
