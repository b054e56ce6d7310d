import type { Assignment, Credit, QueueTurn } from "@evenkeel/core";
import { QueueOrder } from "@evenkeel/core/internal";
import type { QueueTime } from "../sessions/queue-time.js";

/** One round's credits of a worker with weighted queues. It follows the planner's steps, to see which queues were empty. */
export class WeightedOffer {
  readonly #offeredAt = performance.now();
  readonly #turns: QueueTurn[];
  readonly #order: QueueOrder;
  #freeSlots = 0;

  constructor(private readonly time: QueueTime) {
    this.#turns = time.turns(this.#offeredAt);
    this.#order = new QueueOrder(this.#turns);
  }

  /** A store that knows nothing of turns still takes the queues in the order that is right for the first job. */
  weigh(credit: Credit): void {
    credit.queues = this.#order.queues;
    credit.queueTurns = this.#turns;
    if (!credit.prefetch) this.#freeSlots += credit.count;
  }

  spend(job: Assignment, isPrefetched: boolean): void {
    if (!isPrefetched) this.#freeSlots -= 1;
    this.time.assigned(job, isPrefetched, this.#offeredAt, this.#order.take(job.queue));
  }

  /** For a round that no bound cut short. */
  settle(): void {
    if (this.#freeSlots > 0) this.time.level(performance.now());
  }
}
