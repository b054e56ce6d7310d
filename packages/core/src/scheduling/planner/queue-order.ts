import type { Credit, QueueTurn } from "../../ports/rounds.js";
import type { Job } from "../ledger/records.js";

/** The order of a worker's weighted queues, as it changes from job to job within one round. */
export class QueueOrder {
  readonly #turns: QueueTurn[];

  constructor(turns: readonly QueueTurn[]) {
    this.#turns = turns.map((turn) => ({ ...turn })).sort(byPosition);
  }

  get queues(): string[] {
    return this.#turns.map(({ queue }) => queue);
  }

  /** Counts a job of this queue. Returns the queues that came before it, which therefore had nothing to run. */
  take(queue: string): string[] {
    const index = this.#turns.findIndex((turn) => turn.queue === queue);
    const turn = this.#turns[index];
    if (!turn) return [];
    const passedOver = this.queues.slice(0, index);
    turn.position += turn.step;
    this.#turns.sort(byPosition);
    return passedOver;
  }
}

/** Of two that are level, the one that moves less goes first. */
const byPosition = (a: QueueTurn, b: QueueTurn) => a.position - b.position || a.step - b.step;

/**
 * Splits a weighted worker's credits into single ones, each with the queues in their order of the moment. The planner
 * adds to `started` as it spends each credit, before it asks for the next.
 */
export function* withQueuesInTurn(credits: readonly Credit[], started: readonly Job[]): Generator<Credit> {
  const orders = new Map<string, QueueOrder>();
  for (const credit of credits) {
    if (!credit.queueTurns) {
      yield credit;
      continue;
    }
    const order = orders.get(credit.workerId) ?? new QueueOrder(credit.queueTurns);
    orders.set(credit.workerId, order);
    let left = credit.count;
    while (left > 0) {
      const before = started.length;
      yield { ...credit, queues: order.queues, count: 1 };
      left -= 1;
      const job = started[before];
      if (!job) break;
      order.take(job.share.lane.queue);
    }
    // No job is left for these either, but the planner keeps count of the credits that it has looked at.
    if (left > 0) yield { ...credit, queues: order.queues, count: left };
  }
}
