import { expect } from "vitest";
import { idsOf, leaseMs, type StoreTest } from "./harness.js";

export function tenantLimitCases(test: StoreTest): void {
  test("G4: a cap holds over all lanes, and others use the slots that it leaves", async (h) => {
    await h.store.tenants.set("acme", { tier: "diamond", cap: 3 });
    await h.addMany(1_000);
    await h.addMany(5, { size: "md" });
    await h.addMany(4, { tenant: "other" });
    const started = await h.start();
    const capped = started.filter(({ tenant }) => tenant === "acme");
    expect([capped.length, started.length]).toEqual([3, 7]);
    await h.finish(capped.slice(0, 2));
    expect(await h.start(100, { size: "sm" })).toHaveLength(2);
    await h.store.tenants.set("acme", { cap: null });
    expect(await h.start()).toHaveLength(100);
  });

  test("G4: a rate holds in every window, and the round says when it lets go", async (h) => {
    await h.store.tenants.set("acme", { rate: { limit: 5, per: 600_000 } });
    await h.addMany(20);
    expect(await h.start(2)).toHaveLength(2);
    await h.store.advanceClock(500_000);
    expect(await h.start()).toHaveLength(3);
    expect((await h.store.rounds.run({ leaseMs })).nextDueMs).toBeLessThanOrEqual(100_000);
    await h.store.advanceClock(100_000);
    expect(await h.start()).toHaveLength(2);
    await h.store.advanceClock(500_000);
    expect(await h.start()).toHaveLength(3);
  });

  test("a tier's limits bind its tenants unless they have their own, and an edit applies at once", async (h) => {
    await h.store.tiers.set("free", { cap: 2 });
    await h.store.tenants.set("own", { cap: 1 });
    await h.addMany(9);
    await h.addMany(9, { tenant: "own" });
    expect(await h.start()).toHaveLength(3);
    await h.store.tiers.set("free", { cap: 5 });
    expect(await h.start(1)).toHaveLength(1);
    await h.store.tiers.set("free", { cap: 3 });
    expect(await h.start()).toEqual([]);
  });

  test("a paused tenant starts nothing, and earns no credit meanwhile", async (h) => {
    await h.store.tenants.set("acme", { paused: true });
    await h.addMany(50, { estCostMs: 100 });
    await h.addMany(90, { tenant: "other", estCostMs: 100 });
    const before = await h.start(40);
    expect(before.every(({ tenant }) => tenant === "other")).toBe(true);
    await h.store.advanceClock(100);
    await h.finish(before, { type: "succeeded" }, 100);
    await h.start(1);
    await h.store.tenants.set("acme", { paused: false });
    const own = (await h.start(20)).filter(({ tenant }) => tenant === "acme");
    expect(own.length).toBeOneOf([10, 11]);
  });

  test("in a paused queue running jobs finish, submits go on, and nothing starts", async (h) => {
    await h.add();
    const running = await h.start();
    await h.store.queues.setPaused("default", true);
    const [waiting, elsewhere] = await h.addAll([{}, { queue: "mail" }]);
    expect(await h.finish(running)).toEqual(["applied"]);
    expect(idsOf(await h.start(9, { queues: ["default", "mail"] }))).toEqual([elsewhere]);
    await h.store.queues.setPaused("default", false);
    expect(idsOf(await h.start())).toEqual([waiting]);
  });
}
