import { AsyncLocalStorage } from "node:async_hooks";
import { spawnTs } from "@evenkeel/test-support";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { createAutoscaledPool, createFixedGovernor } from "../index.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const advance = (ms) => vi.advanceTimersByTimeAsync(ms);

async function startGovernor(options) {
  const governor = createFixedGovernor(options);
  await governor.start();
  return governor;
}

/** Runs a pool over `pending` tasks of 100 ms. */
function runPool(governor, pending, overrides = {}) {
  const state = { pending, started: 0, done: 0, peak: 0, outcome: undefined };
  state.pool = createAutoscaledPool({
    governor,
    async runTask() {
      state.pending -= 1;
      state.started += 1;
      state.peak = Math.max(state.peak, governor.currentConcurrency);
      await sleep(100);
      state.done += 1;
    },
    isTaskReady: async () => state.pending > 0,
    isFinished: async () => true,
    ...overrides,
  });
  const settle = (outcome) => Object.assign(state, { outcome });
  state.pool.run().then(() => settle("finished"), settle);
  return state;
}

describe.each([
  ["every member", {}],
  ["only the required members", { watch: undefined, stopWaiting: undefined, tryReserve: undefined }],
])("on a governor with %s", (_, hidden) => {
  const open = async (options) => Object.assign(await startGovernor(options), hidden);

  test("it runs every task inside the budget, and leaves no timer", async () => {
    const state = runPool(await open({ concurrency: 4 }), 20);
    await advance(600);
    expect(state).toMatchObject({ done: 20, peak: 4, outcome: "finished" });
    expect(vi.getTimerCount()).toBe(0);
  });

  test("a pool that joins another's endless work starts within a few completions and gets its share", async () => {
    const governor = await open({ concurrency: 8 });
    const first = runPool(governor, Infinity);
    await advance(1_050);
    const doneBefore = first.done;
    const second = runPool(governor, Infinity);
    await advance(300);
    expect(second.started).toBeGreaterThan(0);
    expect(first.done - doneBefore).toBeLessThanOrEqual(16);
    await advance(10_000);
    expect(second.done / (first.done - doneBefore)).toBeCloseTo(1, 1);
    expect(Math.max(first.peak, second.peak)).toBe(8);
  });

  test("with more pools than slots, the budget holds and none finishes with work pending", async () => {
    const governor = await open({ concurrency: 2 });
    const states = Array.from({ length: 7 }, () => runPool(governor, 5));
    await advance(15_000);
    for (const state of states) expect(state).toMatchObject({ done: 5, outcome: "finished" });
    expect(Math.max(...states.map(({ peak }) => peak))).toBe(2);
  });

  test("with a cap of 50 a minute used at second 55, none start at 61 and an empty pool finishes", async () => {
    const governor = await open({ concurrency: 50, maxTasksPerMinute: 50 });
    await advance(55_000);
    const busy = runPool(governor, 60);
    await advance(6_000);
    const empty = runPool(governor, 0);
    await advance(100);
    expect([busy.started, busy.outcome, empty.outcome]).toEqual([50, undefined, "finished"]);
    await advance(55_000);
    expect(busy).toMatchObject({ done: 60, outcome: "finished" });
  });

  test("a pool's own rate limit holds, and slows no other pool", async () => {
    const governor = await open({ concurrency: 2 });
    const limited = runPool(governor, 5, { maxTasksPerMinute: 3 });
    const free = runPool(governor, 100);
    await advance(59_000);
    expect([limited.started, free.outcome]).toEqual([3, "finished"]);
    await advance(5_000);
    expect(limited).toMatchObject({ done: 5, outcome: "finished" });
  });
});

test("two pools share a scarce rate limit", async () => {
  const governor = await startGovernor({ concurrency: 4, maxTasksPerMinute: 20 });
  const first = runPool(governor, Infinity);
  await advance(10_000);
  const second = runPool(governor, Infinity);
  await advance(280_000);
  expect(first.started + second.started).toBe(100);
  expect(second.started).toBeGreaterThanOrEqual(36);
  expect(second.started).toBeLessThanOrEqual(44);
});

test("a pool whose work has gone does not slow the one that has some", async () => {
  const governor = await startGovernor({ concurrency: 2 });
  const busy = runPool(governor, 20);
  await advance(10);
  const other = runPool(governor, 1, { isFinished: () => false });
  await advance(10);
  other.pending = 0;
  await advance(1_050);
  expect(busy.outcome).toBe("finished");
});

test("it refuses a governor that is not running, a second run and bad options", async () => {
  const stopped = runPool(createFixedGovernor({ concurrency: 1 }), 1);
  const governor = await startGovernor({ concurrency: 1 });
  await expect(runPool(governor, 1).pool.run()).rejects.toMatchObject({ code: "conflict" });
  expect(stopped).toMatchObject({ started: 0, outcome: { code: "invalid_config", field: "governor" } });
  expect(() => runPool(undefined, 1)).toThrow("governor must be a governor");
  expect(() => runPool(governor, 1, { runTask: 1 })).toThrow("runTask must be a function");
  expect(() => runPool(governor, 1, { runTaskFunction() {} })).toThrow('Did you mean "runTask"?');
});

test("when its governor stops, it lets tasks end and then rejects", async () => {
  const governor = await startGovernor({ concurrency: 2 });
  const state = runPool(governor, 10);
  await advance(50);
  await governor.stop();
  await advance(100);
  expect(state).toMatchObject({ started: 2, done: 2, outcome: { code: "unavailable" } });
});

test("a failed task returns its slot, and run() rejects once the others have ended", async () => {
  const governor = await startGovernor({ concurrency: 3 });
  const error = new Error("boom");
  const runTask = vi.fn(() => sleep(100));
  runTask.mockImplementationOnce(() => sleep(10).then(() => Promise.reject(error)));
  const state = runPool(governor, 1, { runTask });
  await advance(50);
  expect([state.outcome, governor.currentConcurrency]).toEqual([undefined, 2]);
  await advance(100);
  expect([state.outcome, governor.currentConcurrency, runTask.mock.calls.length]).toEqual([error, 0, 3]);
});

test.each(["runTask", "isTaskReady", "isFinished"])("a throw from %s rejects run()", async (name) => {
  const governor = await startGovernor({ concurrency: 1 });
  const state = runPool(governor, 1, { [name]: () => JSON.parse("{") });
  await advance(200);
  expect(state.outcome).toBeInstanceOf(SyntaxError);
  expect(governor.currentConcurrency).toBe(0);
});

test("run() waits for a task that runs while the finished check slowly turns true", async () => {
  const governor = await startGovernor({ concurrency: 2 });
  const state = runPool(governor, 1, { isFinished: () => sleep(30).then(() => true) });
  await advance(99);
  expect(state).toMatchObject({ started: 1, outcome: undefined });
  await advance(100);
  expect(state).toMatchObject({ done: 1, outcome: "finished" });
});

test("work that is announced during the finished check still runs", async () => {
  const governor = await startGovernor({ concurrency: 2 });
  const state = runPool(governor, 0, { isFinished: () => sleep(30).then(() => true) });
  await advance(10);
  state.pending = 1;
  state.pool.notify();
  await advance(200);
  expect(state).toMatchObject({ done: 1, outcome: "finished" });
});

test("a task that wakes the pool from its own async context does not pass that context on", async () => {
  const storage = new AsyncLocalStorage();
  const contexts = [];
  const state = runPool(await startGovernor({ concurrency: 2 }), 1, {
    pollInterval: "1h",
    runTask() {
      contexts.push(storage.getStore());
      state.pending -= 1;
      storage.enterWith("a task's own");
      return sleep(10).then(() => {
        if (contexts.length < 3) state.pending += 2;
        state.pool.notify();
        return sleep(1_000);
      });
    },
  });
  await advance(20);
  expect(contexts).toEqual([undefined, undefined]);
  await advance(5_000);
  expect(contexts).toEqual(Array(contexts.length).fill(undefined));
  expect(state.outcome).toBe("finished");
});

test("pause waits for running tasks and starts none until resume", async () => {
  const state = runPool(await startGovernor({ concurrency: 2 }), 6);
  await advance(50);
  const paused = state.pool.pause().then(() => state.done);
  await advance(5_000);
  expect([await paused, state.started, state.outcome]).toEqual([2, 2, undefined]);
  state.pool.resume();
  await advance(250);
  expect(state).toMatchObject({ done: 6, outcome: "finished" });
});

test("a pause during a slow ready check starts nothing", async () => {
  const isTaskReady = () => sleep(50).then(() => true);
  const state = runPool(await startGovernor({ concurrency: 2 }), 6, { isTaskReady });
  await advance(10);
  await state.pool.pause();
  await advance(1_000);
  expect(state.started).toBe(0);
});

test("abort ends the run at once and signals the tasks, which keep their slots until they settle", async () => {
  const governor = await startGovernor({ concurrency: 2 });
  const signals = [];
  const runTask = ({ signal }) => signals.push(signal) && sleep(100).then(() => signal.throwIfAborted());
  const state = runPool(governor, 1, { runTask });
  await advance(10);
  await state.pool.abort();
  await advance(0);
  expect([state.outcome, governor.currentConcurrency]).toEqual(["finished", 2]);
  await advance(1_000);
  expect([signals.map(({ aborted }) => aborted), governor.currentConcurrency]).toEqual([[true, true], 0]);
});

test("tasks that never wait do not starve the event loop", async () => {
  vi.useRealTimers();
  const state = runPool(await startGovernor({ concurrency: 4 }), 1, { runTask() {} });
  await sleep(20);
  await state.pool.abort();
  await sleep(0);
  expect(state.outcome).toBe("finished");
});

test("after a pause times out and the pool stops, the process exits", async () => {
  vi.useRealTimers();
  const child = spawnTs(new URL("./fixtures/pause-then-abort.ts", import.meta.url));
  expect((await child.exited).code, child.output).toBe(0);
  expect(child.stdoutText).toBe("timeout\n");
});
