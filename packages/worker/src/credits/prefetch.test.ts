import { silentLogger } from "@evenkeel/core/kit";
import { createGovernor } from "@evenkeel/governor";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { gates } from "../fixtures/gates.js";
import { startScripted } from "../fixtures/scripted-dispatcher.js";
import { handle } from "../handlers/handle.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());
const pass = (ms = 2) => vi.advanceTimersByTimeAsync(ms);

/** A worker whose dispatcher has an endless backlog, and takes `roundMs` to answer what it heard before each round. */
async function setUp({ roundMs = 6, ...options } = {}) {
  const { runs, handlers } = gates();
  const tally = { started: [], running: 0, mostRunning: 0, mostLeased: 0, assigned: 0 };
  const sleep = handle("sleep", async ({ id, input }) => {
    tally.started.push(id);
    tally.mostRunning = Math.max(tally.mostRunning, ++tally.running);
    await new Promise((resolve) => setTimeout(resolve, input));
    tally.running -= 1;
  });
  const { dispatcher, worker } = await startScripted({ handlers: [...handlers, sleep], ...options });
  dispatcher.isSilent = true;
  const ended = (type) => dispatcher.sent("finished").filter(({ outcome }) => outcome.type === type);

  async function round(name, input?) {
    const { lastFrame: frame, credits, prefetch } = dispatcher;
    await pass(roundMs);
    const jobs = [];
    for (let left = name ? Math.min(credits, dispatcher.credits) : 0; left > 0; left--) {
      jobs.push(dispatcher.assign(name, { frame, input, nowMs: Date.now(), prefetched: left <= prefetch }));
    }
    dispatcher.ack(frame);
    tally.assigned += jobs.length;
    tally.mostLeased = Math.max(tally.mostLeased, tally.assigned - dispatcher.sent("finished").length);
    return jobs;
  }

  async function serve(ms, name?, input?) {
    const jobs = [];
    for (let left = ms; left > 0; left -= roundMs) jobs.push(...(await round(name, input)));
    return jobs;
  }

  /** Quick jobs make it prefetch, and then jobs that never end fill its slots. Returns those that it is left holding. */
  async function clog() {
    await serve(300, "sleep", 4);
    const jobs = await serve(60, "polite");
    const held = jobs.filter((job) => !runs.some((run) => run.job.id === job.jobId));
    expect(held.length).toBeGreaterThan(0);
    expect(ended("returned")).toEqual([]);
    return held;
  }

  return { dispatcher, worker, runs, tally, ended, serve, clog };
}

async function runningGovernor(options) {
  const governor = createGovernor({ logger: silentLogger, ...options });
  await governor.start();
  return governor;
}

const budgets = {
  "fixed slots": async () => ({ slots: 8 }),
  "a governor": async () => ({ governor: await runningGovernor({ minConcurrency: 8, maxConcurrency: 8 }) }),
  "a governor with no reservations": async () => {
    const governor = await runningGovernor({ minConcurrency: 8, maxConcurrency: 8 });
    const hide = (_target, key) => {
      const value = key === "tryReserve" ? undefined : governor[key];
      return typeof value === "function" ? value.bind(governor) : value;
    };
    return { governor: new Proxy({}, { get: hide }) };
  },
};

test.each(Object.keys(budgets))(
  "with %s, prefetch keeps 8 slots busy and holds only a few jobs",
  async (name) => {
    const { tally, ended, serve } = await setUp({ ...(await budgets[name]()), prefetch: 500 });
    await serve(300, "sleep", 20);
    const before = tally.started.length;
    await serve(1_200, "sleep", 20);
    expect(tally.started.length - before).toBeGreaterThanOrEqual(0.97 * 8 * (1_200 / 20));
    expect(tally.mostRunning).toBe(8);
    expect(tally.mostLeased).toBeLessThanOrEqual(8 + 10);
    expect(ended("returned")).toEqual([]);
  },
);

test("it never holds more than its prefetch, however quick the jobs are", async () => {
  const { tally, ended, serve } = await setUp({ slots: 2, prefetch: 5 });
  await serve(300, "noop");
  expect(tally.mostLeased).toBe(7);
  expect(ended("returned")).toEqual([]);
});

test("a prefetched job that is quick sends nothing but its Finished", async () => {
  const { dispatcher, tally, serve } = await setUp({ slots: 2, prefetch: 50 });
  await serve(120, "noop");
  expect(tally.mostLeased).toBeGreaterThan(20);
  expect([...dispatcher.sent("started"), ...dispatcher.sent("heartbeat")]).toEqual([]);
});

test("with long jobs it holds none", async () => {
  const { dispatcher, serve } = await setUp({ slots: 8, prefetch: 500, roundMs: 10 });
  await serve(2_000, "sleep", 400);
  expect(dispatcher.sent("finished").length).toBeGreaterThan(24);
  expect(dispatcher.sent("ready").filter(({ prefetch }) => prefetch > 0)).toEqual([]);
});

test("a worker that has gone idle withdraws its prefetch credits", async () => {
  const { dispatcher, serve } = await setUp({ slots: 2, prefetch: 50 });
  await serve(120, "noop");
  await serve(12);
  expect(dispatcher.prefetch).toBeGreaterThan(0);
  await serve(600);
  expect(dispatcher).toMatchObject({ credits: 2, prefetch: 0 });
});

test("a worker that falls behind sends its held jobs back unstarted, and asks for no more", async () => {
  const { dispatcher, runs, ended, serve, clog } = await setUp({ slots: 2, prefetch: 50 });
  const held = await clog();
  expect(await serve(300, "polite")).toEqual([]);
  expect(ended("returned")).toMatchObject(held.map(({ jobId }) => ({ jobId, slotMs: 0 })));
  expect(runs).toHaveLength(2);
  expect(dispatcher.credits).toBe(0);
});

test("a held job's timeout and slot time run from its start, which the dispatcher hears of at once", async () => {
  const { dispatcher, runs, serve } = await setUp({ slots: 1, prefetch: 5 });
  await serve(120, "noop");
  await serve(12);
  dispatcher.assign("polite");
  const job = dispatcher.assign("polite", { prefetched: true, timeoutMs: 100 });
  await pass(200);
  runs[0].finish();
  await pass(10);
  expect(dispatcher.sent("started").at(-1).jobId).toBe(job.jobId);
  runs[1].finish();
  await pass();
  expect(dispatcher.finished(job)).toMatchObject({ outcome: { type: "succeeded" }, slotMs: 10 });
});

test("a held job that is cancelled ends at once, and its handler never runs", async () => {
  const { dispatcher, runs, clog } = await setUp({ slots: 2, prefetch: 50 });
  const [job] = await clog();
  dispatcher.tell({ type: "cancel", jobId: job.jobId, attempt: 1, reason: "cancelled" });
  await pass();
  expect(dispatcher.finished(job)).toMatchObject({ outcome: { type: "returned" }, slotMs: 0 });
  runs[0].finish();
  await pass();
  expect(runs.map((run) => run.job.id)).not.toContain(job.jobId);
});

test("a stopping worker sends its held jobs back at once, and lets the running ones finish", async () => {
  const { dispatcher, worker, runs, ended, clog } = await setUp({ slots: 2, prefetch: 50 });
  const held = await clog();
  void worker.stop();
  await pass();
  expect(ended("returned")).toHaveLength(held.length);
  expect(runs.map(({ job }) => job.signal.aborted)).toEqual([false, false]);
  expect(dispatcher.credits).toBe(0);
});

test("after a broken stream the held jobs are left out of the Hello, and never started", async () => {
  const { dispatcher, runs, clog } = await setUp({ slots: 2, prefetch: 50 });
  await clog();
  dispatcher.isSilent = false;
  dispatcher.cut();
  runs[0].finish();
  await pass(100);
  const listed = dispatcher.sent("hello")[1].held.map(({ jobId }) => jobId);
  expect(listed.sort()).toEqual(runs.map(({ job }) => job.id).sort());
  expect(runs).toHaveLength(2);
});

test("with a dispatcher that cannot prefetch, it warns once and offers only its slots", async () => {
  const logger = { ...silentLogger, warn: vi.fn() };
  const { tally, serve } = await setUp({ slots: 2, prefetch: 50, canPrefetch: false, logger });
  await serve(120, "noop");
  expect(tally.mostLeased).toBe(2);
  expect(logger.warn.mock.calls).toEqual([[{ prefetch: 50 }, expect.stringContaining("cannot prefetch")]]);
});

test("job.now() counts the time for which the job was held", async () => {
  const { runs, clog } = await setUp({ slots: 2, prefetch: 500 });
  const [{ jobId }] = await clog();
  runs[0].finish();
  await pass();
  const { job } = runs.find((run) => run.job.id === jobId);
  expect(job.now()).toEqual(new Date());
});
