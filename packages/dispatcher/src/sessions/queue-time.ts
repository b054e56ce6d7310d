import type { Assignment, AttemptRef, QueueTurn, Report } from "@evenkeel/core";
import { maxTurnaroundMs, movingAverage } from "@evenkeel/core/internal";

interface Queue {
  name: string;
  weight: number;
  /** The time of its ended attempts, and whatever has been added so that it saves nothing up while it is idle. */
  settledMs: number;
  averageMs: number | null;
  running: number;
  /** The sum of its running attempts' start times, which gives their time so far without a walk over them. */
  startedAtSum: number;
}

interface Running {
  queue: Queue;
  startedAt: number;
  heardAt: number;
  isPrefetched: boolean;
}

/** For a queue none of whose jobs has ended. A wrong guess is put right as the jobs run. */
const firstGuessMs = 1_000;

/** How much of one worker's time each of its weighted queues has had. It lasts as long as the worker's stream. */
export class QueueTime {
  readonly #queues = new Map<string, Queue>();
  readonly #running = new Map<string, Running>();

  constructor(
    names: readonly string[],
    weights: readonly number[],
    private readonly leaseMs: number,
  ) {
    for (const [index, name] of names.entries()) {
      const weight = weights[index] ?? 1;
      this.#queues.set(name, { name, weight, settledMs: 0, averageMs: null, running: 0, startedAtSum: 0 });
    }
  }

  /** A running job counts with its time so far, and at least its queue's average, or one queue would take every slot. */
  turns(now: number): QueueTurn[] {
    const expectedMs = new Map<Queue, number>();
    for (const [key, { queue, startedAt, heardAt }] of this.#running) {
      // A worker never reports the end of an attempt that it has lost.
      if (now - heardAt > this.leaseMs) this.#end(key, heardAt - startedAt);
      else expectedMs.set(queue, (expectedMs.get(queue) ?? 0) + Math.max(guessMs(queue), now - startedAt));
    }
    return [...this.#queues.values()].map((queue) => ({
      queue: queue.name,
      position: (queue.settledMs + (expectedMs.get(queue) ?? 0)) / queue.weight,
      step: guessMs(queue) / queue.weight,
    }));
  }

  /** A round that began at `startedAt` gave the job, and found nothing in the queues that it `passedOver`. */
  assigned(job: Assignment, isPrefetched: boolean, startedAt: number, passedOver: readonly string[]): void {
    const queue = this.#queues.get(job.queue);
    if (!queue) return;
    this.#raise(passedOver, usedOf(queue, startedAt), startedAt);
    queue.running += 1;
    queue.startedAtSum += startedAt;
    this.#running.set(keyOf(job), { queue, startedAt, heardAt: startedAt, isPrefetched });
  }

  reported(report: Report, now: number): void {
    const key = keyOf(report);
    const attempt = this.#running.get(key);
    if (!attempt) return;
    attempt.heardAt = now;
    if (!report.outcome) return;
    // As a tenant does, a queue pays for the turnaround, but not for an outage or for a prefetched job's wait.
    const turnaroundMs = attempt.isPrefetched ? 0 : maxTurnaroundMs;
    const heldMs = Math.min(now - attempt.startedAt, report.slotMs + turnaroundMs);
    this.#end(key, heldMs);
    if (report.outcome.type !== "returned")
      attempt.queue.averageMs = movingAverage(attempt.queue.averageMs, heldMs);
  }

  /** A slot found no job in any queue. Nothing waits, so no queue is owed anything. */
  level(now: number): void {
    for (const queue of this.#queues.values()) queue.settledMs = -runningMs(queue, now);
  }

  #raise(names: readonly string[], used: number, now: number): void {
    for (const name of names) {
      const queue = this.#queues.get(name);
      if (queue) queue.settledMs += Math.max(0, used - usedOf(queue, now)) * queue.weight;
    }
  }

  #end(key: string, heldMs: number): void {
    const attempt = this.#running.get(key);
    if (!attempt) return;
    const { queue, startedAt } = attempt;
    this.#running.delete(key);
    queue.settledMs += heldMs;
    queue.running -= 1;
    // With none running, the sum sheds its rounding errors.
    queue.startedAtSum = queue.running === 0 ? 0 : queue.startedAtSum - startedAt;
  }
}

const guessMs = (queue: Queue) => queue.averageMs ?? firstGuessMs;
const runningMs = (queue: Queue, now: number) => queue.running * now - queue.startedAtSum;
const usedOf = (queue: Queue, now: number) => (queue.settledMs + runningMs(queue, now)) / queue.weight;
const keyOf = ({ jobId, attempt }: AttemptRef) => `${attempt}:${jobId}`;
