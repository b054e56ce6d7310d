import { setTimeout as sleep } from "node:timers/promises";
import { until } from "@evenkeel/test-support";
import { handle } from "@evenkeel/worker";
import { expect, test } from "vitest";
import { startReplicas, sum } from "./replicas.js";

const keys = {
  "concurrency key": { concurrency: { key: "api", limit: 5, scope: "global" } },
  mutex: { lock: { key: "api", mode: "mutex", scope: "global" } },
};

/** Twenty slots, and jobs that hold the key while they sleep for their input. */
async function open(key) {
  const runs = [];
  const returned = [];
  const handler = handle("sleep", async ({ tenant, input }) => {
    const run = { tenant, startMs: performance.now(), heldMs: 0 };
    // A job keeps the key from others until the next one starts with it, which is later than its handler returns.
    const before = returned.shift();
    if (before) before.heldMs = run.startMs - before.startMs;
    runs.push(run);
    await sleep(input);
    returned.push(run);
  });
  const { client, work } = await startReplicas(2, { slots: 10, handlers: [handler] });
  return {
    client,
    submit: (tenants, input) =>
      client.submitMany(tenants.map((tenant) => ({ job: "sleep", input, tenant, ...keys[key] }))),
    /** How much longer than all the others this tenant held the key, over so many jobs. */
    async ratioOf(tenant, count) {
      await work();
      const sample = () => runs.slice(0, count);
      await until(() => runs.length >= count && sample().every(({ heldMs }) => heldMs > 0), {
        timeoutMs: 50_000,
      });
      const heldMs = (isOwn) =>
        sum(sample().map((run) => ((run.tenant === tenant) === isOwn ? run.heldMs : 0)));
      return heldMs(true) / heldMs(false);
    },
  };
}

function expectNear(ratio, owed, tolerance) {
  expect(ratio).toBeGreaterThan(owed / tolerance);
  expect(ratio).toBeLessThan(owed * tolerance);
}

test.each([
  ["concurrency key", 680, 20],
  ["mutex", 255, 5],
])("G5: diamond holds a global %s 16 times as long as free", async (key, count, ms) => {
  const { client, submit, ratioOf } = await open(key);
  await client.tenants.set("diamond", { tier: "diamond" });
  for (const tenant of ["free", "diamond"]) await submit(Array(count + 20).fill(tenant), ms);
  expectNear(await ratioOf("diamond", count), 16, 1.25);
});

test.each([
  ["concurrency key", 300, 200],
  ["mutex", 150, 50],
])("G5: jobs ten times as long hold a global %s no longer than an equal tenant's", async (key, count, ms) => {
  const { submit, ratioOf } = await open(key);
  await submit(Array(count).fill("long"), ms);
  await submit(Array(count + 20).fill("short"), ms / 10);
  expectNear(await ratioOf("long", count), 1, 1.25);
});

test("G5: among 2,000 tenants at one global key, one that weighs as much as all the others is not one of a crowd", async () => {
  const { client, submit, ratioOf } = await open("concurrency key");
  await client.tenants.set("heavy", { multiplier: 2_000 });
  const crowd = Array.from({ length: 2_000 }, (_, index) => `tenant-${index}`);
  await submit([...crowd, ...crowd, ...Array(3_000).fill("heavy")], 1);
  // It is owed 1, and turns would give it 0.0005. Each of the crowd may be one job ahead, which is most of this sample.
  const ratio = await ratioOf("heavy", 3_500);
  expect(ratio).toBeGreaterThan(0.2);
  expect(ratio).toBeLessThan(1.25);
}, 120_000);
