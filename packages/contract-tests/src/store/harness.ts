import type { Assignment, Credit, JobEvent, JobStatus, NewJob, Outcome, Report, Store } from "@evenkeel/core";
import { jobDefaults } from "@evenkeel/core/kit";
import { expect, it } from "vitest";

export interface StoreUnderTest {
  /** Migrated and empty. */
  store: Store & { advanceClock(ms: number): Promise<void> };
  /** Called when the test ends. */
  close?(): unknown;
}

export type OpenStore = () => Promise<StoreUnderTest>;

export type StoreTest = (name: string, body: (harness: Harness) => Promise<void>) => void;

/** `isSupported` tells whether a store has the optional feature that the tests are about. */
export function storeTest(open: OpenStore, isSupported = (_store: Store) => true): StoreTest {
  return (name, body) =>
    it(name, async ({ skip }) => {
      const opened = await open();
      try {
        if (!isSupported(opened.store)) skip();
        await body(createHarness(opened.store));
      } finally {
        await opened.close?.();
      }
    });
}

export type Harness = ReturnType<typeof createHarness>;

/** An attempt, and the worker that was given it. */
export type Started = Assignment & { workerId: string };

export const leaseMs = 30_000;

/** Plays the dispatcher and its workers against a store. */
export function createHarness(store: StoreUnderTest["store"]) {
  /** Runs rounds until one has nothing left to do, and spends up to `count` credits on the way. */
  async function start(count = 100, worker: Partial<Credit> = {}): Promise<Started[]> {
    const started: Started[] = [];
    for (let more = true, rounds = 0; more; rounds++) {
      expect(rounds, "rounds that ask for another").toBeLessThan(1_000);
      const result = await store.rounds.run({ leaseMs, credits: [credit(count - started.length, worker)] });
      started.push(...result.assignments.map(({ job, workerId }) => ({ ...job, workerId })));
      more = result.more;
    }
    return started;
  }

  async function report(attempts: readonly Started[], fields: Partial<Report> = {}) {
    const reports = attempts.map((attempt) => reportOf(attempt, fields));
    return (await store.rounds.run({ leaseMs, reports })).verdicts;
  }

  async function status(id: string): Promise<JobStatus> {
    const job = await store.jobs.get(id);
    if (!job) throw new Error(`There is no job ${id}.`);
    return job;
  }

  async function addAll(jobs: readonly Partial<NewJob>[]): Promise<string[]> {
    return (await store.submits.submit(jobs.map(newJob))).map(({ id }) => id);
  }

  return {
    store,
    /** Submits one job, and returns its id. */
    add: async (fields: Partial<NewJob> = {}) => only(await addAll([fields])),
    addAll,
    addMany: (count: number, fields: Partial<NewJob> = {}) =>
      addAll(Array.from({ length: count }, () => fields)),
    /** Takes in what was submitted or has come due, and starts nothing. */
    intake: () => start(0),
    start,
    /** Heartbeats, unless `fields` has an outcome. Resolves to the verdicts. */
    report,
    finish: (attempts: readonly Started[], outcome: Outcome = { type: "succeeded" }, slotMs = 0) =>
      report(attempts, { outcome, slotMs }),
    status,
    stateOf: async (id: string) => (await status(id)).state,
    /** All events so far, or one job's. */
    async events(jobId?: string): Promise<JobEvent[]> {
      const events: JobEvent[] = [];
      for (let cursor = "0", more = true; more; ) {
        const page = await store.outbox.read(cursor, 1_000);
        events.push(...page.events.filter((event) => jobId === undefined || event.jobId === jobId));
        ({ cursor, more } = page);
      }
      return events;
    },
  };
}

export function newJob(fields: Partial<NewJob> = {}): NewJob {
  const { queue, size, priority, maxAttempts, timeoutMs } = jobDefaults;
  return { name: "report", tenant: "acme", queue, size, priority, maxAttempts, timeoutMs, ...fields };
}

export function credit(count: number, worker: Partial<Credit> = {}): Credit {
  return { workerId: "worker", session: 1, size: "lg", queues: ["default"], ...worker, count };
}

export function reportOf({ jobId, attempt, workerId }: Started, fields: Partial<Report> = {}): Report {
  return { jobId, attempt, workerId, slotMs: 0, ...fields };
}

export function failure(message = "it broke"): Outcome {
  return { type: "failed", kind: "error", name: "TypeError", message };
}

export const idsOf = (started: readonly Assignment[]) => started.map(({ jobId }) => jobId);

export function only<T>(items: readonly T[]): T {
  expect(items).toHaveLength(1);
  return items[0] as T;
}
