import { expect, test, vi } from "vitest";
import { a, b, type Harness, spend } from "./harness.js";

export function rateCases({ start }: Harness): void {
  test("a cap of 50 a minute, all used at second 55, starts none at second 61", async () => {
    const governor = await start({ concurrency: 4, maxTasksPerMinute: 50 });
    await vi.advanceTimersByTimeAsync(55_000);
    expect(spend(governor, a)).toBe(50);
    await vi.advanceTimersByTimeAsync(6_000);
    expect(spend(governor, a) + spend(governor, b)).toBe(0);
    await vi.advanceTimersByTimeAsync(53_999);
    expect(spend(governor, a)).toBe(0);
    await vi.advanceTimersByTimeAsync(1_001);
    expect(spend(governor, a)).toBe(50);
  });

  test("each start leaves the window a minute after it was made", async () => {
    const governor = await start({ concurrency: 4, maxTasksPerMinute: 10 });
    spend(governor, a, 3);
    await vi.advanceTimersByTimeAsync(30_000);
    expect(spend(governor, a)).toBe(7);
    await vi.advanceTimersByTimeAsync(31_000);
    expect(spend(governor, a)).toBe(3);
  });

  test("the pre-check applies no rate limit", async () => {
    const governor = await start({ concurrency: 4, maxTasksPerMinute: 1 });
    expect(governor.tryRegisterTaskStart(a)).toBe(true);
    expect(governor.hasCapacityForTask(a)).toBe(true);
    expect(governor.tryRegisterTaskStart(a)).toBe(false);
    expect(governor.currentConcurrency).toBe(1);
  });

  test("pre-checks and refusals spend none of the rate", async () => {
    const governor = await start({ concurrency: 1, maxTasksPerMinute: 5 });
    governor.tryRegisterTaskStart(a);
    for (let tries = 0; tries < 10; tries++) {
      governor.hasCapacityForTask(b);
      governor.tryRegisterTaskStart(a);
    }
    governor.registerTaskEnd(a);
    expect(spend(governor, a)).toBe(4);
  });

  test("a watcher hears when the rate limit has room again", async ({ skip }) => {
    const governor = await start({ concurrency: 4, maxTasksPerMinute: 2 });
    if (!governor.watch) return skip();
    let started = 0;
    const work = () => {
      started += spend(governor, a);
    };
    governor.watch(work);
    work();
    await vi.advanceTimersByTimeAsync(59_000);
    expect(started).toBe(2);
    await vi.advanceTimersByTimeAsync(2_000);
    expect(started).toBe(4);
  });
}
