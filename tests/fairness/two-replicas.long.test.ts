import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "@evenkeel/client";
import { createDispatcher } from "@evenkeel/dispatcher";
import { openStore, until } from "@evenkeel/test-support";
import { createWorker, handle } from "@evenkeel/worker";
import { expect, onTestFinished, test } from "vitest";

/** Two replicas on one PostgreSQL schema, each with a worker of four slots over gRPC. Jobs sleep for their input. */
async function startCluster() {
  const first = await openStore();
  const stores = [first, await openStore({ schema: first.schema })];
  const dispatchers = stores.map((store) => createDispatcher({ store }));
  const urls = await Promise.all(
    dispatchers.map(async (dispatcher) => (await dispatcher.listen({ port: 0 })).url),
  );
  const client = createClient({ url: urls[0] });
  const runs = [];
  const running = new Map();
  const workers = urls.map((url) => {
    // A job keeps its slot from others until the next job starts in it, which is later than its handler returns.
    const returned = [];
    const work = handle("sleep", async ({ tenant, input }) => {
      const run = { tenant, beside: running.get(tenant) ?? 0, startMs: performance.now(), slotMs: 0 };
      const before = returned.shift();
      if (before) before.slotMs = run.startMs - before.startMs;
      runs.push(run);
      running.set(tenant, run.beside + 1);
      if (input > 0) await sleep(input);
      running.set(tenant, running.get(tenant) - 1);
      returned.push(run);
    });
    return createWorker({ url, slots: 4, handlers: [work] });
  });
  onTestFinished(async () => {
    await Promise.all(workers.map((worker) => worker.stop()));
    await Promise.all([client.close(), ...dispatchers.map((dispatcher) => dispatcher.stop())]);
  });
  return {
    client,
    runs,
    flood: (tenant, count, input, options = {}) =>
      client.submitMany(Array(count).fill({ job: "sleep", input, tenant, ...options })),
    async work() {
      await dispatchers[0].runOnce();
      await Promise.all(workers.map((worker) => worker.start()));
    },
    /** Each tenant's part of the slot time of the next `count` jobs to start. */
    async expectShares(count, weights) {
      const from = runs.length;
      const sample = () => runs.slice(from, from + count);
      await until(() => runs.length >= from + count && sample().every(({ slotMs }) => slotMs > 0), {
        timeoutMs: 50_000,
      });
      const sum = (values) => values.reduce((total, value) => total + value, 0);
      const servedMs = (tenant) => sum(sample().map((run) => (run.tenant === tenant ? run.slotMs : 0)));
      const totalMs = sum(Object.keys(weights).map(servedMs));
      for (const [tenant, weight] of Object.entries(weights)) {
        const entitled = weight / sum(Object.values(weights));
        expect(Math.abs(servedMs(tenant) / totalMs / entitled - 1), tenant).toBeLessThan(0.1);
      }
    },
  };
}

test("G5: backlogged tiers get within 10% of their weights' share of real slot time", async () => {
  const { client, flood, work, expectShares } = await startCluster();
  const weights = { free: 1, bronze: 2, silver: 4, gold: 8, diamond: 16 };
  for (const [tier, weight] of Object.entries(weights)) {
    await client.tenants.set(tier, { tier });
    await flood(tier, 100 * weight, 15);
  }
  await work();
  await expectShares(1_500, weights);
});

test("G5: long jobs, short jobs and wrong estimates get equal slot time", async () => {
  const { flood, work, expectShares } = await startCluster();
  await flood("long", 400, 170);
  await flood("under", 1_000, 15, { estCost: 1.5 });
  await flood("over", 1_000, 15, { estCost: 150 });
  await work();
  await expectShares(1_400, { long: 1, under: 1, over: 1 });
});

test("G5: jobs that return at once get no more slot time than a rival's", async () => {
  const { flood, work, expectShares } = await startCluster();
  await flood("instant", 4_000, 0);
  await flood("steady", 4_000, 100);
  await work();
  await expectShares(3_000, { instant: 1, steady: 1 });
});

test("G8: a queueing job that 8 callers replace without pause keeps running, and its last input runs", async () => {
  const { client, runs, work } = await startCluster();
  await work();
  const options = {
    tenant: "busy",
    delay: "1s",
    queueingLock: { key: "k", onConflict: "replace", maxWait: "1s" },
  };
  const replace = async () => {
    while (runs.length < 4) await client.submit("sleep", 0, options);
  };
  await Promise.all(Array.from({ length: 8 }, replace));
  const { id } = await client.submit("sleep", 7, options);
  await client.result(id);
  expect(await client.status(id)).toMatchObject({ input: 7, state: "succeeded" });
});

test("G4, G5: a cap is never passed, and once it is lifted shares follow weights with no catching up", async () => {
  const { client, runs, flood, work, expectShares } = await startCluster();
  await client.tenants.set("capped", { tier: "bronze", cap: 2 });
  await flood("capped", 1_500, 15);
  await flood("free", 1_500, 15);
  await work();
  await until(() => runs.length > 300, { timeoutMs: 30_000 });
  expect(Math.max(...runs.map(({ tenant, beside }) => (tenant === "capped" ? beside + 1 : 0)))).toBe(2);
  await client.tenants.set("capped", { cap: null });
  // Catching up would cost the other tenant a third of its part of these.
  await expectShares(1_000, { capped: 2, free: 1 });
});

test("G5: behind 3,000 jobs of 20 ms on 8 slots, a quiet tenant waits for under a hundredth of them", async () => {
  const { client, runs, flood, work } = await startCluster();
  await client.tenants.set("flood", { tier: "diamond" });
  await flood("flood", 3_000, 20);
  await work();
  for (const tenant of ["first", "second", "third"]) {
    const { id } = await client.submit("sleep", 20, { tenant });
    const submitted = runs.length;
    await client.result(id);
    expect(runs.findIndex((run) => run.tenant === tenant) - submitted).toBeLessThan(30);
  }
  expect(runs.length).toBeLessThan(3_000);
});
