import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { createGovernor } from "../index.js";
import { createCpuSignal } from "../signals/cpu.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A governor under a scripted signal, which is given the concurrency of every tick so far. */
async function simulate(sample, options = {}) {
  const seen = [];
  const signal = { name: "scripted", sample: (concurrency) => seen.push(concurrency) && sample(seen) };
  const governor = createGovernor({ system: false, signals: [signal], ...options });
  await governor.start();
  const consumer = { id: "load" };
  let endsAt = [];
  /** Offers `demand` tasks at a time, and returns the desired concurrency of each tick. */
  function run(seconds, { demand = Infinity, taskMs = 0 } = {}) {
    return Array.from({ length: seconds * 4 }, () => {
      while (governor.currentConcurrency < demand && governor.tryRegisterTaskStart(consumer)) {
        endsAt.push(performance.now() + taskMs);
      }
      vi.advanceTimersByTime(249);
      for (const at of endsAt) if (at <= performance.now()) governor.registerTaskEnd(consumer);
      endsAt = endsAt.filter((at) => at > performance.now());
      vi.advanceTimersByTime(1);
      return governor.desiredConcurrency;
    });
  }
  return { governor, run, seen };
}

function expectNear(levels, best) {
  expect(Math.min(...levels)).toBeGreaterThanOrEqual(best * 0.9);
  expect(Math.max(...levels)).toBeLessThanOrEqual(Math.max(best + 1, best * 1.1));
}

describe.each([
  ["says only yes or no", (seen, best) => seen.at(-1) > best],
  ["is a fraction of its limit", (seen, best) => seen.at(-1) / best],
  ["starts half full", (seen, best) => 0.5 + seen.at(-1) / best / 2],
  ["is flat until a knee", (seen, best) => (seen.at(-1) / best) ** 6],
  ["is noisy", (seen, best) => (seen.at(-1) / best) * (0.97 + 0.03 * Math.sin(seen.length ** 2))],
  ["speaks a second late", (seen, best) => seen.at(-5) > best],
  ["takes two seconds to clear", (seen, best) => Math.max(...seen.slice(-8)) > best],
  ["speaks once a second", (seen, best) => seen.length % 4 === 0 && seen.at(-1) > best],
])("under a signal that %s", (_, script) => {
  test.each([1, 3, 24, 70, 130, 190])("it is within a tenth of %i in 30 s, and stays", async (best) => {
    const { run } = await simulate((seen) => script(seen, best));
    run(30);
    expectNear(run(120), best);
  });
});

test("with no overload it reaches the maximum within 10 s and never passes it", async () => {
  const { run } = await simulate(() => false);
  expect(run(10).at(-1)).toBe(200);
  expect(new Set(run(60))).toEqual(new Set([200]));
});

test("under a signal that speaks two seconds late it settles within 45 s", async () => {
  const { run } = await simulate((seen) => seen.at(-9) > 69);
  run(45);
  expectNear(run(120), 69);
});

test("it is under a fallen limit within 5 s, settles there, and follows it back up", async () => {
  let best = 180;
  const { run } = await simulate((seen) => seen.at(-1) > best);
  run(40);
  best = 20;
  expect(Math.min(...run(5))).toBeLessThanOrEqual(20);
  run(25);
  expectNear(run(60), 20);
  best = 150;
  run(30);
  expectNear(run(60), 150);
});

test("endless overload holds it at the minimum, and it recovers within 30 s", async () => {
  let overloaded = false;
  const { run } = await simulate(() => overloaded, { minConcurrency: 3 });
  run(10);
  overloaded = true;
  run(10);
  expect(new Set(run(60))).toEqual(new Set([3]));
  overloaded = false;
  expect(run(30).at(-1)).toBeGreaterThanOrEqual(180);
});

test("one bad sample changes nothing", async () => {
  const { run } = await simulate((seen) => seen.length === 20, { initialConcurrency: 200 });
  expect(new Set(run(30))).toEqual(new Set([200]));
});

test("it backs off within 5 s even when no task ends", async () => {
  const { run } = await simulate(() => true, { initialConcurrency: 100 });
  expect(run(5, { taskMs: Infinity }).at(-1)).toBeLessThanOrEqual(50);
});

test("it settles with tasks that outlast a step", async () => {
  const { run } = await simulate((seen) => seen.at(-1) > 50);
  run(30, { taskMs: 3_000 });
  expectNear(run(120, { taskMs: 3_000 }), 50);
});

test("it does not grow while its slots go unused", async () => {
  const { run } = await simulate(() => false);
  expect(run(30, { demand: 0 }).at(-1)).toBe(1);
  expect(run(30, { demand: 5 }).at(-1)).toBe(8);
});

test.each([0.005, 0.04, 0.15, 0.4])(
  "tasks that each fill %f of the memory never overfill it",
  async (each) => {
    // A task takes two seconds to fill its memory.
    const used = (seen) => 0.1 + (seen.slice(-8).reduce((sum, tasks) => sum + tasks, 0) / 8) * each;
    const { run, seen } = await simulate(used);
    run(30);
    const best = Math.floor(0.9 / each);
    expectNear(run(60), best);
    expect(Math.max(...seen)).toBeLessThanOrEqual(best);
  },
);

test("memory that idle slots have kept is not taken for room", async () => {
  const { run, seen } = await simulate((seen) => 0.05 + Math.max(...seen) * 0.09);
  run(30);
  run(10, { demand: 0 });
  run(30);
  expect(Math.max(...seen)).toBeLessThanOrEqual(11);
});

test.each([
  ["throws", () => JSON.parse("{")],
  ["rejects", () => Promise.reject(new Error("down"))],
  ["returns nothing", () => {}],
])("a signal that %s is logged once, and the others still govern", async (_, sample) => {
  const logger = { ...console, debug() {}, warn: vi.fn() };
  const signals = [
    { name: "broken", sample },
    { name: "sound", sample: (concurrency) => concurrency / 10 },
  ];
  const { run } = await simulate(undefined, { signals, logger });
  expect(run(30).at(-1)).toBe(10);
  expect(logger.warn.mock.calls).toEqual([
    [expect.objectContaining({ signal: "broken" }), expect.any(String)],
  ]);
});

test("signals start and stop with the governor, once each time", async () => {
  const calls = [];
  const signal = {
    name: "s",
    sample: () => 0,
    start: () => calls.push("start"),
    stop: () => calls.push("stop"),
  };
  const governor = createGovernor({ signals: [signal] });
  for (const method of ["stop", "start", "start", "stop", "stop", "start", "stop"]) await governor[method]();
  expect(calls).toEqual(["start", "stop", "start", "stop"]);
  expect(vi.getTimerCount()).toBe(0);
});

test("CPU-bound tasks keep every core busy without piling up", async () => {
  const cores = 4;
  const cpuTimes = [{ busyMs: 0, idleMs: 0 }];
  const host = { read() {}, cores: () => cores, cpuTimes: () => cpuTimes };
  const cpu = createCpuSignal(0.95, host);
  cpu.start();
  const { run } = await simulate((seen) => {
    const busyMs = 250 * Math.min(cores, seen.at(-1));
    cpuTimes[0].busyMs += busyMs;
    cpuTimes[0].idleMs += 250 * cores - busyMs;
    return cpu.sample(seen.at(-1));
  });
  run(30);
  expectNear(run(120), 2 * cores);
});
