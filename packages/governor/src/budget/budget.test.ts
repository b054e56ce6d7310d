import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Budget } from "./budget.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const [a, b] = [{ id: "a" }, { id: "b" }];

test("a consumer at its own rate limit holds nothing back, and newcomers do not reset its window", () => {
  const budget = new Budget(10, { maxTasksPerMinutePerConsumer: 2 });
  const tryThrice = (consumer) => [1, 2, 3].map(() => budget.tryStart(consumer));
  expect(tryThrice(a)).toEqual([true, true, false]);
  budget.end(a);
  budget.end(a);
  vi.advanceTimersByTime(59_000);
  expect(budget.tryStart(a)).toBe(false);
  expect(tryThrice(b)).toEqual([true, true, false]);
  expect(budget.tryStart(a)).toBe(false);
  vi.advanceTimersByTime(1_000);
  expect(tryThrice(a)).toEqual([true, true, false]);
});

test("a budget that shrinks recalls only the reservations that no longer fit", async () => {
  const budget = new Budget(10, {});
  const onRecall = vi.fn();
  for (let slots = 0; slots < 2; slots++) budget.tryStart(b);
  while (budget.tryReserve(a, onRecall));
  budget.resize(6);
  budget.resize(5);
  await vi.advanceTimersByTimeAsync(0);
  expect(onRecall).toHaveBeenCalledTimes(5);
});

test("a holder that never answers a recall does not shield another", async () => {
  const budget = new Budget(3, {});
  const onRecall = vi.fn();
  budget.tryReserve(b, onRecall);
  while (budget.tryReserve({ id: "deaf" }, () => {}));
  for (let polls = 0; polls < 5; polls++) {
    budget.tryStart(a);
    await vi.advanceTimersByTimeAsync(500);
  }
  expect(onRecall).toHaveBeenCalledTimes(1);
});

test("credits that sit idle do not count as use, and credits that bring jobs at once do", () => {
  const peakAfter = (waitMs) => {
    const budget = new Budget(4, {});
    const [oldest] = [1, 2, 3, 4].map(() => budget.tryReserve(a, () => {}));
    vi.advanceTimersByTime(waitMs);
    oldest.start();
    return budget.takePeak();
  };
  expect([peakAfter(1_000), peakAfter(5)]).toEqual([1, 4]);
});

test("no order of calls passes the budget or a rate limit, or loses a slot", () => {
  const kind = fc.constantFrom("book", "book", "end", "reserve", "start", "release", "leave", "wait");
  const steps = fc.array(fc.tuple(kind, fc.constantFrom("a", "b", "c"), fc.nat(30_000)), {
    maxLength: 200,
    size: "max",
  });
  const property = fc.property(steps, (calls) => {
    const budget = new Budget(3, { maxTasksPerMinute: 6, maxTasksPerMinutePerConsumer: 4 });
    const [running, holds, starts] = [[], [], []];
    const started = (id) => {
      running.push(id);
      starts.push({ id, at: performance.now() });
    };
    for (const [call, id, ms] of calls) {
      if (call === "book" && budget.tryStart({ id })) started(id);
      if (call === "end" && running.length > 0) budget.end({ id: running.shift() });
      if (call === "reserve") {
        const reservation = budget.tryReserve({ id }, () => {});
        if (reservation) holds.push({ id, reservation });
      }
      if (call === "start" && holds.length > 0) {
        started(holds[0].id);
        holds.shift().reservation.start();
      }
      if (call === "release") holds.pop()?.reservation.release();
      if (call === "leave") budget.stopWaiting({ id });
      if (call === "wait") vi.advanceTimersByTime(ms);

      const recent = starts.filter(({ at }) => at > performance.now() - 60_000);
      expect(budget.running).toBe(running.length);
      expect(running.length + holds.length).toBeLessThanOrEqual(3);
      expect(recent.length).toBeLessThanOrEqual(6);
      expect(recent.filter((start) => start.id === recent.at(-1).id).length).toBeLessThanOrEqual(4);
    }
    for (const id of running) budget.end({ id });
    for (const { reservation } of holds) reservation.release();
    vi.advanceTimersByTime(60_000);
    expect([1, 2, 3, 4].map(() => budget.tryStart(a))).toEqual([true, true, true, false]);
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});
