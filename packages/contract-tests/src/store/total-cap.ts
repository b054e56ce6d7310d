import { expect } from "vitest";
import { credit, type Harness, only, reportOf, type Started, type StoreTest } from "./harness.js";

const countOf = (started: readonly { tenant: string }[], name: string) =>
  started.filter(({ tenant }) => tenant === name).length;

/** Real time passes too and is charged, so a close comparison needs steps beside which it is nothing. */
const longStepMs = 20_000;

export function totalCapCases(test: StoreTest): void {
  test("G4: a tier's totalCap holds for its tenants together, and others use the slots that it leaves", async (h) => {
    expect(await h.store.tiers.set("free", { cap: 6, totalCap: 4 })).toMatchObject({ totalCap: 4 });
    await h.store.tenants.set("paying", { tier: "gold" });
    const [waiting = ""] = (await h.addMany(10, { tenant: "a" })).slice(-1);
    await h.addMany(10, { tenant: "b" });
    await h.addMany(3, { tenant: "paying" });
    await h.intake();
    expect(only(await h.store.insight.lanes())).toMatchObject({ ready: 23, runnable: 7 });
    const started = await h.start();
    expect(["a", "b", "paying"].map((tenant) => countOf(started, tenant))).toEqual([2, 2, 3]);
    expect((await h.status(waiting)).reason).toMatchObject({ code: "tier_cap" });
    expect(only(await h.store.insight.lanes())).toMatchObject({ ready: 16, runnable: 0 });
    const { shares } = await h.store.insight.shares({ queue: "default", size: "sm" }, 10);
    expect(shares.find(({ tenant }) => tenant === "a")).toMatchObject({ limitedBy: "tier_cap" });

    await h.finish(started.filter(({ tenant }) => tenant === "a"));
    expect(only(await h.store.insight.lanes())).toMatchObject({ runnable: 2 });
    expect(await h.start(5, { prefetch: true })).toEqual([]);
    expect(await h.start()).toHaveLength(2);
    expect(await h.store.tiers.set("free", { totalCap: null })).not.toHaveProperty("totalCap");
    expect(await h.start()).toHaveLength(8);
  });

  test("G5: a tier's seats are shared by weight and by time, also between lanes", async (h) => {
    await h.store.tiers.set("free", { totalCap: 6 });
    await h.store.tenants.set("heavy", { multiplier: 2 });
    await h.addMany(200, { tenant: "light", queue: "first" });
    await h.addMany(200, { tenant: "heavy", queue: "second" });
    await h.intake();
    const steps = await serve(h, 36, (tenant) => (tenant === "heavy" ? 3 : 1));
    expect(steps.map((running) => running.length)).toEqual(steps.map(() => 6));
    expect(countOf(steps[0] ?? [], "heavy")).toBe(4);
    expect(Math.abs(countOf(steps.flat(), "heavy") / steps.length - 4)).toBeLessThan(0.4);
  });

  test("G5: a tenant with short jobs loses none of a tier's one seat while it waits for a long job", async (h) => {
    await h.store.tiers.set("free", { totalCap: 1 });
    await h.addMany(10, { tenant: "long", queue: "first", estCostMs: 20 * longStepMs });
    await h.addMany(100, { tenant: "short", queue: "first", estCostMs: longStepMs });
    await h.intake();
    const steps = await serve(h, 120, (tenant) => (tenant === "long" ? 20 : 1), longStepMs);
    expect(Math.abs(countOf(steps.flat(), "short") - 60)).toBeLessThanOrEqual(2);
  });

  test("G5: the seats that a tenant went without, on an estimate that was too high, are made up to it", async (h) => {
    await h.store.tiers.set("free", { totalCap: 4 });
    await h.addMany(100, { tenant: "wary", queue: "first", estCostMs: 3_600 * longStepMs });
    await h.addMany(200, { tenant: "plain", queue: "first", estCostMs: longStepMs });
    await h.intake();
    const steps = await serve(h, 60, (tenant) => (tenant === "wary" ? 10 : 1), longStepMs);
    expect(Math.abs(countOf(steps.flat(), "wary") - 120)).toBeLessThanOrEqual(8);
  });

  test("of many tenants in a full tier, each has a seat before any has a second", async (h) => {
    await h.store.tiers.set("free", { totalCap: 10 });
    await h.addAll(
      Array.from({ length: 400 }, (_, index) => ({ tenant: `t${index % 200}`, queue: "first" })),
    );
    await h.intake();
    const served = (await serve(h, 20, () => 1)).flat();
    expect(new Set(served.map(({ tenant }) => tenant)).size).toBe(200);
  });

  test("a seat is kept for a tenant whose workers are elsewhere, but not for long", async (h) => {
    await h.store.tiers.set("free", { totalCap: 1 });
    await h.addMany(5, { tenant: "near" });
    await h.addMany(5, { tenant: "far", queue: "far" });
    const first = await h.start(1);
    expect(await h.start(1, { queues: ["far"] })).toEqual([]);
    await h.store.advanceClock(1_000);
    await h.finish(first, { type: "succeeded" }, 1_000);
    expect(await h.start(1)).toEqual([]);
    await h.store.advanceClock(5_000);
    expect(await h.start(1)).toMatchObject([{ tenant: "near" }]);
  });

  test("G4: running jobs count from when a totalCap is set, and go with a tenant to its new tier", async (h) => {
    await h.addMany(3, { tenant: "mover" });
    const running = await h.start();
    await h.store.tiers.set("free", { totalCap: 4 });
    await h.store.tiers.set("gold", { totalCap: 4 });
    await h.store.tenants.set("paying", { tier: "gold" });
    await h.addMany(10, { tenant: "stayer" });
    expect(await h.start()).toHaveLength(1);
    await h.store.tenants.set("mover", { tier: "gold" });
    await h.addMany(10, { tenant: "paying" });
    const started = await h.start();
    expect([countOf(started, "stayer"), countOf(started, "paying")]).toEqual([3, 1]);

    await h.store.tenants.delete("mover");
    expect(await h.start()).toEqual([]);
    await h.finish(running, { type: "cancelled" });
    expect((await h.start()).map(({ tenant }) => tenant)).toEqual(["paying", "paying", "paying"]);
  });
}

/** Runs a worker with slots to spare in steps of `stepMs`, and returns what ran in each. */
async function serve(
  h: Harness,
  count: number,
  stepsOf: (tenant: string) => number,
  stepMs = 1_000,
): Promise<Started[][]> {
  const steps: Started[][] = [];
  let running: (Started & { endsAt: number })[] = [];
  for (let step = 0; step < count; step++) {
    const reports = running
      .filter(({ endsAt }) => endsAt === step)
      .map((job) => reportOf(job, { outcome: { type: "succeeded" }, slotMs: stepMs * stepsOf(job.tenant) }));
    const credits = [credit(20, { queues: ["first", "second"] })];
    const { assignments } = await h.store.rounds.run({ leaseMs: 30 * stepMs, reports, credits });
    running = [
      ...running.filter(({ endsAt }) => endsAt > step),
      ...assignments.map(({ job, workerId }) => ({ ...job, workerId, endsAt: step + stepsOf(job.tenant) })),
    ];
    steps.push(running);
    await h.store.advanceClock(stepMs);
  }
  return steps;
}
