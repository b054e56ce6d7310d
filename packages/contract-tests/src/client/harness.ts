import type {
  Assignment,
  ErrorCode,
  EventStream,
  JobEvent,
  JobRequest,
  Outcome,
  Report,
  RoundRequest,
  Service,
  Store,
} from "@evenkeel/core";
import { expect, it } from "vitest";

export interface RouteUnderTest {
  service: Service;
  store: Store & { advanceClock(ms: number): Promise<void> };
  /** Called when the test ends. */
  close?(): unknown;
}

export type OpenRoute = () => Promise<RouteUnderTest>;

export type RouteTest = (name: string, body: (harness: Harness) => Promise<void>) => void;

/** `isSupported` tells whether the route has the optional feature that the tests are about. */
export function routeTest(open: OpenRoute, isSupported = (_route: RouteUnderTest) => true): RouteTest {
  return (name, body) =>
    it(name, async ({ skip }) => {
      const route = await open();
      const ending = new AbortController();
      try {
        if (!isSupported(route)) skip();
        await body(createHarness(route, ending.signal));
      } finally {
        ending.abort();
        await route.close?.();
      }
    });
}

export type Harness = ReturnType<typeof createHarness>;

export const workerId = "contract-worker";

function createHarness({ service, store }: RouteUnderTest, signal: AbortSignal) {
  /** Runs rounds until one has nothing left to do, and spends up to `credits` on the way. */
  async function rounds(credits: number, reports: RoundRequest["reports"] = []): Promise<Assignment[]> {
    const started: Assignment[] = [];
    for (let more = true, toReport = reports; more; toReport = []) {
      const count = credits - started.length;
      const credit = { workerId, session: 1, size: "lg", queues: ["default", "mail"], count } as const;
      const result = await store.rounds.run({
        leaseMs: 600_000,
        reports: toReport,
        credits: count > 0 ? [credit] : [],
      });
      started.push(...result.assignments.map(({ job }) => job));
      more = result.more;
    }
    return started;
  }

  const report = (jobs: readonly Assignment[], fields: Partial<Report>) =>
    rounds(
      0,
      jobs.map(({ jobId, attempt }) => ({ jobId, attempt, workerId, slotMs: 0, ...fields })),
    );

  return {
    service,
    store,
    /** Aborts when the test ends. */
    signal,
    /** Submits one job, and returns its id. */
    async add(fields: Partial<JobRequest> = {}): Promise<string> {
      return only(await service.submit([job(fields)])).id;
    },
    /** Lets the store take in what was submitted, and starts nothing. */
    intake: () => rounds(0),
    /** Starts as many jobs as may run. */
    start: (credits = 100) => rounds(credits),
    report,
    finish: (jobs: readonly Assignment[], outcome: Outcome = { type: "succeeded" }) =>
      report(jobs, { outcome }),
    /** Tells the store of a living worker for the jobs of these tests. */
    register: () =>
      store.processes.beat(
        [{ id: workerId, kind: "worker", host: "box", pid: 7, size: "md", queues: ["default"], slots: 4 }],
        600_000,
      ),
  };
}

export function job(fields: Partial<JobRequest> = {}): JobRequest {
  return { name: "report", tenant: "acme", ...fields };
}

export function jobs(count: number, fields: Partial<JobRequest> = {}): JobRequest[] {
  return Array.from({ length: count }, () => job(fields));
}

export function failure(message = "it broke"): Outcome {
  return { type: "failed", kind: "error", name: "TypeError", message, stack: "at handler" };
}

export const idsOf = (started: readonly Assignment[]) => started.map(({ jobId }) => jobId);

export function only<T>(items: readonly T[]): T {
  expect(items).toHaveLength(1);
  return items[0] as T;
}

/** Expects an `EvenkeelError` with this code, whose message has `words` in it. */
export async function refused(call: Promise<unknown>, code: ErrorCode, words = ""): Promise<void> {
  await expect(call, words).rejects.toMatchObject({
    name: "EvenkeelError",
    code,
    message: expect.stringContaining(words),
  });
}

/** Reads a stream until it has given `count` events or more, and ends it. */
export async function take(stream: EventStream, count: number): Promise<JobEvent[]> {
  const taken: JobEvent[] = [];
  for await (const { events } of stream) {
    taken.push(...events);
    if (taken.length >= count) break;
  }
  return taken;
}
