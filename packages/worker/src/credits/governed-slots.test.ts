import { createFixedGovernor } from "@evenkeel/governor";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { gates } from "../fixtures/gates.js";
import { startScripted } from "../fixtures/scripted-dispatcher.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());
const pass = (ms = 5) => vi.advanceTimersByTimeAsync(ms);

const withBaseMembers = (governor) =>
  Object.create(governor, { watch: {}, stopWaiting: {}, tryReserve: {} }) as typeof governor;

/** Spends every credit of each dispatcher, as a deep backlog would. */
async function flood(dispatchers, name, ms) {
  for (let elapsed = 0; elapsed < ms; elapsed += 20) {
    for (const dispatcher of dispatchers) while (dispatcher.credits > 0) dispatcher.assign(name);
    await pass(20);
  }
}

describe.each([
  ["with reservations", (governor) => governor],
  ["with only the base members", withBaseMembers],
])("a governor %s", (_, shape) => {
  async function setUp(options, count = 1) {
    const governor = createFixedGovernor(options);
    await governor.start();
    const workers = [];
    for (let index = 0; index < count; index++) {
      const { runs, handlers } = gates();
      workers.push({ runs, ...(await startScripted({ handlers, governor: shape(governor) })) });
    }
    await pass();
    return { governor, workers, dispatchers: workers.map(({ dispatcher }) => dispatcher) };
  }

  test("decides the credits, and gets every slot back at the stop", async () => {
    const { governor, workers, dispatchers } = await setUp({ concurrency: 4 });
    expect([dispatchers[0].credits, governor.currentConcurrency]).toEqual([4, 0]);
    await flood(dispatchers, "polite", 500);
    expect([workers[0].runs.length, governor.currentConcurrency]).toEqual([4, 4]);
    await Promise.all([workers[0].worker.stop({ grace: 0 }), pass(50)]);
    const other = { id: "other" };
    expect([1, 2, 3, 4].map(() => governor.tryRegisterTaskStart(other))).toEqual([true, true, true, true]);
  });

  test("spends no rate on an idle worker, and then starts exactly its limit", async () => {
    const { dispatchers } = await setUp({ concurrency: 4, maxTasksPerMinute: 10 });
    await pass(30_000);
    await flood(dispatchers, "noop", 20_000);
    const outcomes = dispatchers[0].sent("finished").map(({ outcome }) => outcome.type);
    expect(outcomes.filter((type) => type === "succeeded")).toHaveLength(10);
    expect(outcomes.length).toBeLessThan(30);
  });

  test("gives a busy worker the slots that an idle one does not use", async () => {
    const { workers, dispatchers } = await setUp({ concurrency: 4 }, 2);
    await flood([dispatchers[1]], "polite", 5_000);
    expect(workers[1].runs).toHaveLength(4);
  });

  test("keeps two busy workers inside one budget, and serves both", async () => {
    const { workers, dispatchers } = await setUp({ concurrency: 4 }, 2);
    for (let turn = 0; turn < 20; turn++) {
      await flood(dispatchers, "polite", 500);
      expect(workers[0].worker.running + workers[1].worker.running).toBeLessThanOrEqual(4);
      for (const { runs } of workers) for (const run of runs) run.finish();
    }
    expect(Math.min(...workers.map(({ runs }) => runs.length))).toBeGreaterThan(10);
  });
});

test("a governor that is not running is refused at start", async () => {
  const governor = createFixedGovernor({ concurrency: 1 });
  await expect(startScripted({ handlers: gates().handlers, governor })).rejects.toMatchObject({
    code: "invalid_config",
    field: "governor",
  });
});

test('slots: "auto" runs a governor of its own, and stops it', async () => {
  const { dispatcher, worker } = await startScripted({ handlers: gates().handlers, slots: "auto" });
  await pass();
  const job = dispatcher.assign("noop");
  await pass();
  expect(dispatcher.finished(job).outcome.type).toBe("succeeded");
  await Promise.all([worker.stop(), pass(50)]);
  expect(vi.getTimerCount()).toBe(0);
});
