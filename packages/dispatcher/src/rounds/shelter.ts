import type { RoundResult } from "@evenkeel/core";

/**
 * A slot stands empty for a round or two between jobs, so a busy queue of short jobs slows down as rounds grow. While
 * such a queue brings little of the rounds' work itself, it is sheltered: what others put into each round is limited.
 */
export interface Shelter {
  queues: ReadonlySet<string>;
  /** Up to two of their tenants, which is enough to tell whether any given tenant has company. */
  tenants: readonly string[];
  /** The most reports, and the most credits, that a round takes from workers that serve none of those queues. */
  most: number;
}

/** The replica that runs the rounds sees the work of all, and tells the others with each result. */
export type ShelteredResult = RoundResult & { shelter?: Shelter };

export const isSheltered = (shelter: Shelter, queues: readonly string[] = []): boolean =>
  queues.some((queue) => shelter.queues.has(queue));

const windowMs = 250;
/** Jobs that are longer lose little to the longest round. */
const longestJobMs = 500;
const leastWaiters = 4;
/** A job that waited for less than this came to an idle queue, whose rate does not depend on the rounds. */
const leastWaitMs = 50;
/** So many jobs a millisecond are little, however idle the rest of the system is. */
const modestRate = 1;
/** An input of this size costs a round about as much as a job does. */
const bytesPerJob = 10_000;
const maxQueues = 100;
// A job adds about 0.1 ms to a round. So a limited round takes about twice as long as an empty one, which keeps
// the rate up when the database is far away, or else a tenth of the length of the sheltered jobs.
const most = { atLeast: 24, perMsOfEmptyRound: 8, perMsOfJob: 1 };

interface Tally {
  /** In jobs. */
  work: number;
  /** Of the jobs that started after a wait: how many, and two of their tenants at most. */
  waiters: number;
  tenants: Set<string>;
  ended: number;
  slotMs: number;
}

/** Watches the rounds' results, and says which queues need shelter. */
export class Traffic {
  shelter: Shelter | undefined;
  readonly #tallies = new Map<string, Tally>();
  #sinceMs: number | undefined;
  #fastestMs = Infinity;

  note({ assignments, ended }: RoundResult, startedMs: number, nowMs: number): void {
    this.#fastestMs = Math.min(this.#fastestMs, nowMs - startedMs);
    for (const { job, waitedMs } of assignments) {
      const tally = this.#tallyOf(job.queue);
      tally.work += 1 + (job.input?.length ?? 0) / bytesPerJob;
      if (waitedMs < leastWaitMs) continue;
      tally.waiters += 1;
      if (tally.tenants.size < 2) tally.tenants.add(job.tenant);
    }
    for (const { queue, slotMs } of ended) {
      const tally = this.#tallyOf(queue);
      tally.ended += 1;
      tally.slotMs += slotMs;
    }
    this.#sinceMs ??= startedMs;
    if (nowMs - this.#sinceMs < windowMs) return;
    this.shelter = this.#judge(nowMs - this.#sinceMs);
    this.#tallies.clear();
    this.#sinceMs = nowMs;
  }

  /** After a failed round the database may be another one, at another distance. */
  forgetDistance(): void {
    this.#fastestMs = Infinity;
  }

  #judge(spanMs: number): Shelter | undefined {
    let total = 0;
    for (const { work } of this.#tallies.values()) total += work;
    const modest = Math.max(modestRate * spanMs, total / 4);
    const needy = [...this.#tallies].filter(
      ([, { work, waiters, ended, slotMs }]) =>
        work <= modest && waiters >= leastWaiters && slotMs < ended * longestJobMs,
    );
    // When so many are busy at once, they are the load themselves.
    if (needy.length === 0 || needy.length > maxQueues) return undefined;
    const shortestMs = Math.min(...needy.map(([, { ended, slotMs }]) => slotMs / ended));
    return {
      queues: new Set(needy.map(([queue]) => queue)),
      tenants: [...new Set(needy.flatMap(([, { tenants }]) => [...tenants]))].slice(0, 2),
      most: Math.round(
        Math.max(most.atLeast, most.perMsOfEmptyRound * this.#fastestMs, most.perMsOfJob * shortestMs),
      ),
    };
  }

  #tallyOf(queue: string): Tally {
    let tally = this.#tallies.get(queue);
    if (!tally) {
      tally = { work: 0, waiters: 0, tenants: new Set(), ended: 0, slotMs: 0 };
      this.#tallies.set(queue, tally);
    }
    return tally;
  }
}
