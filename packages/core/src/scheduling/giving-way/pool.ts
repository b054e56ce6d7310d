import { type Size, sizes } from "../../jobs/status.js";
import { capRoom, weightNow } from "../fairness/standing.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Account, Lane, Share } from "../ledger/records.js";

/** A live worker, and who has its slots. */
export interface BusyWorker {
  id: string;
  size: Size;
  queues: readonly string[];
  /** How many of its attempts each tenant has. */
  held: Map<Account, number>;
}

export function serves(worker: Pick<BusyWorker, "size" | "queues">, lane: Lane): boolean {
  return sizes.indexOf(worker.size) >= sizes.indexOf(lane.size) && worker.queues.includes(lane.queue);
}

/** The taken slots that could serve one lane, and how many of them each tenant is due. */
export class Pool {
  readonly #held = new Map<Account, number>();
  readonly #due = new Map<Account, number>();

  /** `freed` slots have been given up and are not taken again yet. */
  constructor(ledger: Ledger, lane: Lane, workers: readonly BusyWorker[], freed = 0) {
    let slots = freed;
    for (const worker of workers) {
      if (!serves(worker, lane)) continue;
      for (const [account, count] of worker.held) {
        this.add(account, count);
        slots += count;
      }
    }
    for (const share of lane.shares) if (share.runnable) this.add(share.account, 0);

    // What a tenant cannot use goes to the others, so those that want the least for their weight are served first.
    const claims = [...this.#held]
      .map(([account, held]) => ({
        account,
        weight: weightNow(ledger, account),
        wanted: held + startable(ledger, account, lane),
      }))
      .sort((a, b) => a.wanted / a.weight - b.wanted / b.weight);
    let weights = claims.reduce((sum, { weight }) => sum + weight, 0);
    for (const { account, weight, wanted } of claims) {
      const due = Math.min(wanted, (slots * weight) / weights);
      this.#due.set(account, due);
      slots -= due;
      weights -= weight;
    }
  }

  add(account: Account, slots: number): void {
    this.#held.set(account, this.held(account) + slots);
  }

  held(account: Account): number {
    return this.#held.get(account) ?? 0;
  }

  /** The slots that it holds beyond its due, which is negative for a tenant that is under its share. */
  excess(account: Account): number {
    return this.held(account) - (this.#due.get(account) ?? 0);
  }

  /** Whether it has a job to run, and either no slot or nearer a whole slot too few than none. */
  isShort({ runnable, account }: Share): boolean {
    return runnable && (this.held(account) === 0 || this.excess(account) < -0.5 - roundingError);
  }

  /**
   * Whether a slot should pass from one to the other. Slots are whole and dues are not, so a move that only swaps who
   * has the odd one is not worth an interruption, unless a tenant has none at all.
   */
  gainsByMove(from: Account, to: Account): boolean {
    if (this.excess(from) <= roundingError) return false;
    return this.held(to) === 0 || this.excess(from) - this.excess(to) > 1 + roundingError;
  }
}

const roundingError = 1e-6;

/** The jobs that the tenant could start now, in this lane and in those where it runs some. */
function startable(ledger: Ledger, account: Account, lane: Lane): number {
  let ready = 0;
  for (const share of account.shares) {
    if (share.runnable && (share.lane === lane || share.running > 0)) ready += share.ready;
  }
  return Math.max(0, Math.min(ready, capRoom(ledger, account)));
}
