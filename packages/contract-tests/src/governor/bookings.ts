import { expect, test, vi } from "vitest";
import { a, b, fill, type Harness } from "./harness.js";

export function bookingCases({ open, start }: Harness): void {
  test("it runs from start to stop, always wants at least one task, and leaves no timer", async () => {
    const governor = await open({ concurrency: 1 });
    expect([governor.isRunning, governor.desiredConcurrency]).toEqual([false, 1]);
    await governor.start();
    await vi.advanceTimersByTimeAsync(60_000);
    expect([governor.isRunning, governor.desiredConcurrency]).toEqual([true, 1]);
    await governor.stop();
    expect([governor.isRunning, governor.desiredConcurrency]).toEqual([false, 1]);
    expect(vi.getTimerCount()).toBe(0);
  });

  test("currentConcurrency counts the bookings of all consumers", async () => {
    const governor = await start({ concurrency: 4 });
    for (const consumer of [a, b, a]) expect(governor.tryRegisterTaskStart(consumer)).toBe(true);
    expect(governor.currentConcurrency).toBe(3);
    governor.registerTaskEnd(b);
    expect(governor.currentConcurrency).toBe(2);
  });

  test("a spent budget books nothing, and an ended task returns its slot", async () => {
    const governor = await start({ concurrency: 3 });
    expect(fill(governor, a)).toBe(3);
    expect(governor.hasCapacityForTask(a)).toBe(false);
    expect(governor.tryRegisterTaskStart(a)).toBe(false);
    expect(governor.currentConcurrency).toBe(3);
    governor.registerTaskEnd(a);
    expect(fill(governor, a)).toBe(1);
  });

  test("the pre-check passes a consumer with nothing in flight, though the booking does not", async () => {
    const governor = await start({ concurrency: 2 });
    fill(governor, a);
    expect(governor.hasCapacityForTask(b)).toBe(true);
    expect(governor.tryRegisterTaskStart(b)).toBe(false);
    expect(governor.currentConcurrency).toBe(2);
  });

  test("of two consumers that pass the pre-check, one gets the last slot", async () => {
    const governor = await start({ concurrency: 1 });
    expect([a, b].map((consumer) => governor.hasCapacityForTask(consumer))).toEqual([true, true]);
    expect([a, b].filter((consumer) => governor.tryRegisterTaskStart(consumer))).toHaveLength(1);
  });

  test("a consumer is known by its id, and cannot end another's task", async () => {
    const governor = await start({ concurrency: 2 });
    fill(governor, a);
    governor.registerTaskEnd(b);
    expect(governor.currentConcurrency).toBe(2);
    for (let ends = 0; ends < 3; ends++) governor.registerTaskEnd({ id: a.id });
    expect(governor.currentConcurrency).toBe(0);
    expect(fill(governor, a)).toBe(2);
  });

  test("a watcher hears of a free slot after the call that freed it, until it leaves", async ({ skip }) => {
    const governor = await start({ concurrency: 2 });
    if (!governor.watch) return skip();
    const listener = vi.fn();
    const unwatch = governor.watch(listener);
    fill(governor, a);
    governor.registerTaskEnd(a);
    expect(listener).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(0);
    expect(listener).toHaveBeenCalled();

    unwatch();
    listener.mockClear();
    governor.registerTaskEnd(a);
    await vi.advanceTimersByTimeAsync(0);
    expect(listener).not.toHaveBeenCalled();
  });
}
