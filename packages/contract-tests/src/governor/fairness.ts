import { expect, test, vi } from "vitest";
import { a, b, fill, type Harness } from "./harness.js";

export function fairnessCases({ start }: Harness): void {
  test("a consumer that joins a saturated governor gets its share, though the other always asks first", async () => {
    const governor = await start({ concurrency: 10 });
    const held = { a: fill(governor, a), b: fill(governor, b) };
    expect(held).toEqual({ a: 10, b: 0 });
    for (let completions = 0; completions < 8; completions++) {
      governor.registerTaskEnd(a);
      held.a += fill(governor, a) - 1;
      held.b += fill(governor, b);
      expect(governor.currentConcurrency).toBe(10);
    }
    expect(held).toEqual({ a: 5, b: 5 });
  });

  test("a consumer that stays in line gets its share of slots that all free up at once", async ({ skip }) => {
    const governor = await start({ concurrency: 10 });
    if (!governor.stopWaiting) return skip();
    const patient = { id: "patient", staysInLine: true };
    fill(governor, a);
    fill(governor, patient);
    for (let completions = 0; completions < 10; completions++) governor.registerTaskEnd(a);
    let held = 0;
    for (let turns = 0; turns < 10; turns++) {
      fill(governor, a);
      if (governor.tryRegisterTaskStart(patient)) held += 1;
    }
    expect([held, governor.currentConcurrency]).toEqual([5, 10]);
  });

  test("more consumers than slots take turns", async () => {
    const governor = await start({ concurrency: 2 });
    const consumers = ["a", "b", "c", "d", "e"].map((id) => ({ id, starts: 0 }));
    const running: typeof consumers = [];
    for (let completions = 0; completions < 100; completions++) {
      for (const consumer of consumers) {
        for (let count = fill(governor, consumer); count > 0; count--) {
          consumer.starts += 1;
          running.push(consumer);
        }
      }
      expect(running).toHaveLength(2);
      for (const oldest of running.splice(0, 1)) governor.registerTaskEnd(oldest);
    }
    for (const { starts } of consumers) expect(starts).toBeGreaterThanOrEqual(18);
  });

  test("a consumer that needs one slot leaves all the rest to another", async () => {
    const governor = await start({ concurrency: 10 });
    governor.tryRegisterTaskStart(b);
    governor.hasCapacityForTask(b);
    expect(fill(governor, a)).toBe(9);
  });

  test("a consumer that was refused and went away holds nothing back", async () => {
    const governor = await start({ concurrency: 2 });
    fill(governor, a);
    fill(governor, b);
    governor.registerTaskEnd(a);
    await vi.advanceTimersByTimeAsync(2_000);
    expect(fill(governor, a)).toBe(1);
  });

  test("a consumer that stops waiting frees its place at once", async ({ skip }) => {
    const governor = await start({ concurrency: 2 });
    if (!governor.stopWaiting) return skip();
    fill(governor, a);
    fill(governor, b);
    governor.registerTaskEnd(a);
    expect(fill(governor, a)).toBe(0);
    governor.stopWaiting(b);
    expect(fill(governor, a)).toBe(1);
  });
}
