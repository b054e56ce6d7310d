import { expect, type TestContext, test, vi } from "vitest";
import { a, b, fill, type GovernorSettings, type Harness, spend } from "./harness.js";
import { startIdleWorker } from "./idle-worker.js";

export function reservationCases(harness: Harness): void {
  async function start(settings: GovernorSettings, skip: TestContext["skip"]) {
    const governor = await harness.start(settings);
    if (!governor.tryReserve || !governor.watch) skip();
    return governor;
  }

  test("a reservation holds its slot, and is a booking only once it starts", async ({ skip }) => {
    const governor = await start({ concurrency: 1 }, skip);
    const reservation = governor.tryReserve?.(a, () => {});
    expect(governor.tryRegisterTaskStart(b)).toBe(false);
    expect(governor.currentConcurrency).toBe(0);
    reservation?.start();
    reservation?.start();
    reservation?.release();
    expect(governor.tryRegisterTaskStart(b)).toBe(false);
    expect(governor.currentConcurrency).toBe(1);
    governor.registerTaskEnd(a);
    expect(fill(governor, b)).toBe(1);
  });

  test("an idle worker uses none of the rate limit", async ({ skip }) => {
    const governor = await start({ concurrency: 4, maxTasksPerMinute: 10 }, skip);
    expect(startIdleWorker(governor, "idle").credits.size).toBe(4);
    let started = 0;
    for (let polls = 0; polls < 100; polls++) {
      started += spend(governor, a);
      await vi.advanceTimersByTimeAsync(100);
    }
    expect(started).toBe(10);
  });

  test("the rate limit holds when every credit brings a job at once, however late", async ({ skip }) => {
    const governor = await start({ concurrency: 10, maxTasksPerMinute: 3 }, skip);
    const worker = startIdleWorker(governor, "worker");
    await vi.advanceTimersByTimeAsync(300_000);
    while (worker.assign());
    expect(governor.currentConcurrency).toBe(3);
    await vi.advanceTimersByTimeAsync(59_000);
    expect(worker.credits.size).toBe(0);
    await vi.advanceTimersByTimeAsync(2_000);
    expect(worker.credits.size).toBe(3);
  });

  test("an idle worker gives every slot to a consumer with work", async ({ skip }) => {
    const governor = await start({ concurrency: 20 }, skip);
    startIdleWorker(governor, "idle");
    governor.watch?.(() => fill(governor, a));
    expect(fill(governor, a)).toBe(0);
    await vi.advanceTimersByTimeAsync(2_000);
    expect(governor.currentConcurrency).toBe(20);
  });

  test("an idle worker gives way to a busy worker", async ({ skip }) => {
    const governor = await start({ concurrency: 20 }, skip);
    startIdleWorker(governor, "idle");
    const busy = startIdleWorker(governor, "busy");
    for (let rounds = 0; rounds < 200; rounds++) {
      while (busy.assign());
      await vi.advanceTimersByTimeAsync(10);
    }
    expect(governor.currentConcurrency).toBe(20);
  });

  test("two idle workers both keep credits out, and then leave each other alone", async ({ skip }) => {
    const governor = await start({ concurrency: 8 }, skip);
    const workers = ["a", "b"].map((id) => startIdleWorker(governor, id));
    await vi.advanceTimersByTimeAsync(2_000);
    const recalls = workers.map((worker) => worker.recalls);
    await vi.advanceTimersByTimeAsync(60_000);
    expect(workers.map((worker) => worker.recalls)).toEqual(recalls);
    for (const worker of workers) expect(worker.credits.size).toBeGreaterThan(0);
  });

  test("idle workers that outnumber the slots each have a credit out now and then", async ({ skip }) => {
    const governor = await start({ concurrency: 1 }, skip);
    const workers = ["a", "b", "c"].map((id) => startIdleWorker(governor, id));
    for (let period = 0; period < 5; period++) {
      const served = new Set();
      for (let looks = 0; looks < 100; looks++) {
        await vi.advanceTimersByTimeAsync(20);
        const holders = workers.filter((worker) => worker.credits.size > 0);
        expect(holders.length).toBeLessThanOrEqual(1);
        for (const holder of holders) served.add(holder);
      }
      expect(served.size).toBe(3);
    }
  });

  test("a job that wins the race with a recall starts inside the budget", async ({ skip }) => {
    const governor = await start({ concurrency: 1 }, skip);
    const onRecall = vi.fn();
    const reservation = governor.tryReserve?.(a, onRecall);
    for (let polls = 0; polls < 10; polls++) {
      expect(governor.tryRegisterTaskStart(b)).toBe(false);
      await vi.advanceTimersByTimeAsync(500);
    }
    expect(onRecall).toHaveBeenCalledTimes(1);
    reservation?.start();
    expect(governor.currentConcurrency).toBe(1);
  });

  test("stopping recalls every reservation and grants no more", async ({ skip }) => {
    const governor = await start({ concurrency: 3 }, skip);
    const worker = startIdleWorker(governor, "worker");
    await governor.stop();
    await vi.advanceTimersByTimeAsync(1_000);
    expect([worker.recalls, worker.credits.size]).toEqual([3, 0]);
  });
}
