import type { HistoryQuery } from "@evenkeel/core";
import { expect } from "vitest";
import { failure, type Harness, type StoreTest } from "./harness.js";
import { dayMs, goTo, readerOf, recordAfter, retainUsage } from "./remembering.js";

const historyOf = ({ store }: Harness, query: HistoryQuery = {}) => readerOf(store).history(query);

/** Begins at a known time, with a live worker for the default queue. */
async function begin({ store }: Harness): Promise<void> {
  await goTo(store, "2040-01-01T10:00:00.001Z");
  await store.processes.beat(
    [{ id: "worker", kind: "worker", host: "box", pid: 1, size: "lg", queues: ["default"], slots: 1 }],
    dayMs,
  );
  await recordAfter(store, 0);
}

export function historyCases(test: StoreTest): void {
  test("history says what held each tenant's jobs back, and has nothing of an idle one", async (h) => {
    await begin(h);
    await h.store.tenants.set("capped", { cap: 1 });
    await h.addMany(3, { tenant: "capped" });
    await h.addMany(2, { tenant: "locked", lock: { key: "k", scope: "tenant", mode: "mutex" } });
    await h.start();
    await h.store.tenants.set("paused", { paused: true });
    await h.store.queues.setPaused("stopped", true);
    await h.addAll([
      { tenant: "paused" },
      { tenant: "stopped", queue: "stopped" },
      { tenant: "unserved", queue: "mail" },
      { tenant: "waiting" },
      { tenant: "idle", delayMs: dayMs },
    ]);
    await h.intake();
    for (let minute = 0; minute < 2; minute++) await recordAfter(h.store, 60_000);

    const { totals } = await historyOf(h, { by: "tenant" });
    expect(
      Object.fromEntries(totals.map((each) => [each.tenant, [each.heldBy, each.backlog, each.running]])),
    ).toEqual({
      capped: ["cap", 2, 1],
      locked: ["key", 1, 1],
      paused: ["pause", 1, 0],
      stopped: ["pause", 1, 0],
      unserved: ["noWorker", 1, 0],
      waiting: ["turn", 1, 0],
    });
    const [, second] = (await historyOf(h, { tenant: "capped" })).points;
    expect(second).toMatchObject({
      at: new Date("2040-01-01T10:01:00Z"),
      stepMs: 60_000,
      heldMs: { turn: 0, cap: 60_000, key: 0, pause: 0, noWorker: 0 },
    });
    expect((await historyOf(h)).totals).toMatchObject([{ backlog: 7, running: 2 }]);
    expect((await historyOf(h, { queue: "mail" })).totals).toMatchObject([
      { backlog: 1, heldBy: "noWorker" },
    ]);
    expect((await historyOf(h, { by: "lane", top: 1 })).totals).toMatchObject([
      { queue: "default", size: "sm", backlog: 5 },
    ]);
    expect((await historyOf(h, { tenant: "idle" })).points).toEqual([]);
  });

  test("history puts a wait for a tenant's rate or for its tier's totalCap down to a cap", async (h) => {
    await begin(h);
    await h.store.tiers.set("gold", { totalCap: 1 });
    for (const tenant of ["first", "second"]) await h.store.tenants.set(tenant, { tier: "gold" });
    await h.store.tenants.set("rated", { rate: { limit: 1, per: dayMs } });
    for (const tenant of ["first", "second", "rated"]) await h.addMany(3, { tenant });
    expect(await h.start(9)).toHaveLength(2);
    await recordAfter(h.store, 10_000);

    const { totals } = await historyOf(h, { by: "tenant" });
    expect(Object.fromEntries(totals.map((each) => [each.tenant, each.heldBy]))).toEqual({
      first: "cap",
      second: "cap",
      rated: "cap",
    });
  });

  test("tenants that wait for their turn are entitled to slot time by weight, as far as they could use it", async (h) => {
    await begin(h);
    await h.addMany(100, { tenant: "first" });
    const started = await h.start(9);
    await h.store.tenants.set("double", { multiplier: 2 });
    await h.addMany(100, { tenant: "double" });
    await h.add({ tenant: "small" });
    await h.store.advanceClock(20_000);
    await h.finish(started, { type: "succeeded" }, 10_000);
    await recordAfter(h.store, 1_000);

    const { totals } = await historyOf(h, { queue: "default", by: "tenant" });
    const [first, double, small] = totals.map(({ entitledMs }) => entitledMs) as [number, number, number];
    expect(totals).toMatchObject([
      { tenant: "first", slotMs: 90_000 },
      { tenant: "double", slotMs: 0 },
      { tenant: "small" },
    ]);
    expect(double / first).toBeCloseTo(2);
    expect(small).toBeLessThan(first / 10);
    expect(first + double + small).toBeCloseTo(90_000);
  });

  test("history keeps its sums and its waits as it grows coarser, and goes with the usage", async (h) => {
    await begin(h);
    await h.addMany(20, { maxAttempts: 1 });
    await h.intake();
    await h.store.advanceClock(20_000);
    const early = await h.start(18);
    await h.store.advanceClock(1_000);
    await h.finish(early, { type: "succeeded" }, 100);
    await h.store.advanceClock(279_000);
    await h.finish(await h.start(), failure());

    const range = { from: "2040-01-01", to: "2040-01-02", step: "1m" } as const;
    const stages = [
      [0, 60_000, 2],
      [60_000, 60_000, 2],
      [3 * dayMs, 600_000, 1],
      [14 * dayMs, 3_600_000, 1],
      [90 * dayMs, dayMs, 1],
    ] as const;
    for (const [passedMs, stepMs, count] of stages) {
      if (passedMs > 0) await recordAfter(h.store, passedMs);
      await retainUsage(h.store);
      for (const scope of [{}, { tenant: "acme" }, { queue: "default", by: "tenant" }] as const) {
        const { points, totals } = await historyOf(h, { ...range, ...scope });
        expect(points.map((point) => point.stepMs)).toEqual(Array(count).fill(stepMs));
        expect(totals).toMatchObject([
          { started: 20, finished: 20, failed: 2, slotMs: 1_800, entitledMs: 1_800 },
        ]);
        expect(Math.abs((totals[0]?.waitP50Ms ?? 0) / 21_000 - 1)).toBeLessThan(0.2);
        expect(Math.abs((totals[0]?.waitP95Ms ?? 0) / 300_000 - 1)).toBeLessThan(0.1);
      }
    }
    await h.store.advanceClock(300 * dayMs);
    await retainUsage(h.store);
    expect((await historyOf(h, { ...range, by: "tenant" })).points).toEqual([]);
  });
}
