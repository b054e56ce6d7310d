import type { Report } from "@evenkeel/core";
import { expect } from "vitest";
import { credit, type Harness, idsOf, leaseMs, only, type StoreTest } from "./harness.js";

export function orderCases(test: StoreTest): void {
  test("a worker takes its queues in its order, and in each its own size before smaller ones", async (h) => {
    const lanes = [
      ["bulk", "md"],
      ["mail", "sm"],
      ["mail", "lg"],
      ["mail", "md"],
      ["other", "sm"],
    ] as const;
    await h.addAll(lanes.map(([queue, size]) => ({ queue, size })));
    const started = await h.start(10, { size: "md", queues: ["mail", "bulk"] });
    expect(started.map(({ queue, size }) => `${queue} ${size}`)).toEqual(["mail md", "mail sm", "bulk md"]);
  });

  test("equal tags go to the higher tier, then to the older job", async (h) => {
    await h.store.tenants.set("gold", { tier: "gold" });
    await h.addAll(["a", "b", "gold", "b", "a"].map((tenant) => ({ tenant })));
    await h.intake();
    expect((await h.start()).map(({ tenant }) => tenant)).toEqual(["gold", "a", "b", "b", "a"]);
  });

  test("priority orders a tenant's own jobs, and takes nothing from another tenant", async (h) => {
    const priorities = [5, 0, 11, -3, 0, 7, 9, 2, 8, 1, 10, 4, -3, 6];
    const ids = await h.addAll(priorities.map((priority) => ({ priority })));
    await h.add({ tenant: "other", priority: 99 });
    await h.intake();
    const started = [...(await h.start(3)), ...(await h.start(4))];
    ids.push(await h.add({ priority: -9 }));
    started.push(...(await h.start()));
    expect(started[1]?.tenant).toBe("other");
    const own = started.filter(({ tenant }) => tenant === "acme").map(({ jobId }) => ids.indexOf(jobId));
    expect(own).toEqual([3, 12, 1, 4, 9, 7, 14, 11, 0, 13, 5, 8, 6, 10, 2]);
  });

  test("G5: backlogged tenants get slot time by weight, whatever their jobs cost or claim to", async (h) => {
    await h.store.tenants.set("bronze", { tier: "bronze" });
    await h.store.tenants.set("boosted", { tier: "bronze", multiplier: 2 });
    await h.addMany(200, { tenant: "free", estCostMs: 10 });
    await h.addMany(200, { tenant: "bronze", estCostMs: 500 });
    await h.addMany(200, { tenant: "boosted" });
    const costsMs: Record<string, number> = { free: 100, bronze: 50, boosted: 200 };
    const servedMs = await serve(h, 100, (tenant) => costsMs[tenant] ?? 0);
    const total = [...servedMs.values()].reduce((sum, ms) => sum + ms);
    for (const [tenant, weight] of [
      ["free", 1],
      ["bronze", 2],
      ["boosted", 4],
    ] as const) {
      expect(Math.abs((servedMs.get(tenant) ?? 0) / total / (weight / 7) - 1), tenant).toBeLessThan(0.1);
    }
  });

  test("G5: a quiet tenant takes the next slot ahead of a flood that is still being taken in", async (h) => {
    await h.store.tenants.set("flood", { tier: "diamond" });
    await h.addMany(3_000, { tenant: "flood" });
    await h.store.rounds.run({ leaseMs, credits: [credit(8)] });
    const quiet = await h.add({ tenant: "quiet" });
    const { assignments, more } = await h.store.rounds.run({ leaseMs, credits: [credit(1)] });
    expect([only(assignments).job.jobId, more]).toEqual([quiet, true]);
  });

  test("G8: intake reaches a quiet tenant behind more arrivals than one round looks at", async (h) => {
    for (let count = 0; count < 260; count++) await h.addMany(4, { tenant: "flood" });
    const quiet = await h.add({ tenant: "quiet" });
    const { assignments } = await h.store.rounds.run({ leaseMs, credits: [credit(2)] });
    expect(assignments.map(({ job }) => job.jobId)).toContain(quiet);
    expect(await h.start(2_000)).toHaveLength(1_039);
  });

  test("G8: a tenant's due job is not kept waiting by another's thousands", async (h) => {
    await h.addMany(2_000, { tenant: "flood", delayMs: 60_000 });
    const quiet = await h.add({ tenant: "quiet", delayMs: 70_000 });
    await h.intake();
    await h.store.advanceClock(70_000);
    const { assignments } = await h.store.rounds.run({ leaseMs, credits: [credit(2)] });
    expect(assignments.map(({ job }) => job.jobId)).toContain(quiet);
    expect(await h.start(3_000)).toHaveLength(1_999);
  });

  test("with more tenants than credits, each is served before any is served twice", async (h) => {
    const tenants = Array.from({ length: 300 }, (_, index) => `tenant ${index}`);
    const ids = await h.addAll([...tenants, ...tenants].map((tenant) => ({ tenant })));
    await h.intake();
    const started = [];
    for (const count of [1, 7, 92, 200]) started.push(...(await h.start(count)));
    expect(idsOf(started).sort()).toEqual(ids.slice(0, 300).sort());
  });

  test("a change of tier applies to the backlog at once", async (h) => {
    await h.addMany(50, { tenant: "a" });
    await h.addMany(50, { tenant: "b" });
    await h.start(2);
    await h.store.tenants.set("b", { tier: "gold" });
    expect((await h.start(18)).filter(({ tenant }) => tenant === "b")).toHaveLength(16);
  });

  test("usage beyond the allowance lowers the weight, to a quarter at the least", async (h) => {
    await h.store.tenants.set("heavy", { usageAllowance: 1_000 });
    await h.add({ tenant: "heavy", queue: "earlier" });
    const earlier = await h.start(1, { queues: ["earlier"] });
    await h.store.advanceClock(20_000);
    await h.finish(earlier, { type: "succeeded" }, 20_000);
    await h.addMany(50, { tenant: "heavy" });
    await h.addMany(50, { tenant: "light" });
    expect((await h.start(25)).filter(({ tenant }) => tenant === "heavy")).toHaveLength(5);
  });
}

/** Runs three slots in steps, and totals each tenant's slot time. */
async function serve(
  h: Harness,
  steps: number,
  costMs: (tenant: string) => number,
): Promise<Map<string, number>> {
  const servedMs = new Map<string, number>();
  let reports: Report[] = [];
  await h.intake();
  for (let step = 0; step < steps; step++) {
    const { assignments } = await h.store.rounds.run({ leaseMs, reports, credits: [credit(3)] });
    await h.store.advanceClock(1_000);
    reports = assignments.map(({ job, workerId }) => ({
      ...job,
      workerId,
      outcome: { type: "succeeded" },
      slotMs: costMs(job.tenant),
    }));
    for (const { job } of assignments)
      servedMs.set(job.tenant, (servedMs.get(job.tenant) ?? 0) + costMs(job.tenant));
  }
  return servedMs;
}
