import { expect } from "vitest";
import { credit, idsOf, leaseMs, only, type StoreTest } from "./harness.js";

const ahead = { prefetch: true };
const atOnce = { initialMs: 0, factor: 2, maxMs: 0 };
const lock = { key: "k", scope: "tenant", mode: "mutex" } as const;

export function prefetchCases(test: StoreTest): void {
  test("credits for free slots are spent before prefetch credits, whatever their order", async (h) => {
    await h.addMany(3);
    const credits = [credit(5, { workerId: "busy", ...ahead }), credit(2, { workerId: "idle" })];
    const { assignments } = await h.store.rounds.run({ leaseMs, credits });
    expect(assignments.map(({ workerId, prefetched }) => [workerId, prefetched === true])).toEqual([
      ["idle", false],
      ["idle", false],
      ["busy", true],
    ]);
  });

  test("a job that a key, a cap or a rate applies to is not prefetched", async (h) => {
    await h.store.tenants.set("capped", { cap: 100 });
    await h.store.tenants.set("metered", { rate: { limit: 100, per: 1_000 } });
    const jobs = [
      { lock },
      { concurrency: { key: "c", limit: 9, scope: "tenant", onConflict: "block" } },
      { queueingLock: { key: "q", onConflict: "keep" } },
      { tenant: "capped" },
      { tenant: "metered" },
    ] as const;
    for (const job of jobs) {
      const id = await h.add(job);
      expect(await h.start(1, ahead)).toEqual([]);
      expect(idsOf(await h.start(1))).toEqual([id]);
    }
  });

  test("G5: no prefetched job overtakes one that needs a free slot, from its own queue or a later one", async (h) => {
    const worker = { queues: ["default", "later"] };
    const keyed = await h.add({ tenant: "keyed", lock });
    await h.intake();
    await h.addMany(3, { tenant: "plain" });
    await h.add({ tenant: "plain", queue: "later" });
    expect(await h.start(9, { ...worker, ...ahead })).toEqual([]);
    expect(idsOf(await h.start(1, worker))).toEqual([keyed]);
    expect(await h.start(9, { ...worker, ...ahead })).toHaveLength(4);
  });

  test("a prefetched job that comes back unstarted is not charged, and keeps its place", async (h) => {
    const ids = await h.addMany(5);
    const held = await h.start(3, ahead);
    await h.store.advanceClock(100);
    await h.finish(held.toReversed(), { type: "returned" });
    const [first = ""] = ids;
    expect(await h.status(first)).toMatchObject({ state: "ready", attempt: 1, failures: 0, costMs: 0 });
    expect((await h.events(first)).at(-1)?.ended).toEqual({ outcome: "returned", slotMs: 0, cpuMs: null });
    expect(idsOf(await h.start())).toEqual(ids);
  });

  test("G1: a dead worker's prefetched jobs count as lost only if they had started", async (h) => {
    const [started = "", unstarted = ""] = await h.addMany(2, { maxAttempts: 1 });
    const held = await h.start(2, ahead);
    await h.store.advanceClock(leaseMs / 2);
    expect(await h.report(held.slice(0, 1), { isStart: true })).toEqual(["applied"]);
    await h.store.advanceClock(leaseMs / 2);
    expect(await h.store.rounds.reap()).toMatchObject({ reaped: 2 });
    expect(await h.status(started)).toMatchObject({ state: "failed", errors: [{ kind: "lost" }] });
    expect(await h.status(unstarted)).toMatchObject({ state: "ready", failures: 0, costMs: 0, errors: [] });
  });

  test("G1: a job whose prefetched lease ran out needs a free slot, so one that kills its workers fails", async (h) => {
    const id = await h.add({ maxAttempts: 2, backoff: atOnce });
    for (const isPrefetched of [true, false, false]) {
      expect(await h.start(1, ahead)).toHaveLength(isPrefetched ? 1 : 0);
      expect(await h.start(1)).toHaveLength(isPrefetched ? 0 : 1);
      await h.store.advanceClock(leaseMs);
      await h.store.rounds.reap();
    }
    expect(await h.status(id)).toMatchObject({ state: "failed", attempt: 3, failures: 2 });
  });

  test("a prefetched job's timeout and startedAt count from its start", async (h) => {
    const id = await h.add({ timeoutMs: 8_000 });
    const held = await h.start(1, ahead);
    const leasedAtMs = Number((await h.status(id)).startedAt);
    await h.store.advanceClock(10_000);
    expect(await h.report(held, { slotMs: 1_000 })).toEqual(["applied"]);
    const { startedAt, costMs } = await h.status(id);
    expect(Number(startedAt)).toBeGreaterThanOrEqual(leasedAtMs + 9_000);
    expect(costMs).toBe(1_000);
    await h.store.advanceClock(7_000);
    expect(await h.report(held, { slotMs: 8_000 })).toEqual(["timeout"]);
  });

  test("a prefetched job that is cancelled before it starts costs nothing", async (h) => {
    const id = await h.add();
    const job = only(await h.start(1, ahead));
    await h.store.changes.cancel([id]);
    await h.finish([job], { type: "cancelled" });
    expect(await h.status(id)).toMatchObject({ state: "cancelled", failures: 0, costMs: 0 });
  });
}
