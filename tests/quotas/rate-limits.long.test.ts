import { until } from "@evenkeel/test-support";
import { defineJob, handle } from "@evenkeel/worker";
import { expect, test } from "vitest";
import { startReplicas, sum } from "./replicas.js";
import { startApi } from "./stand-in-api.js";

/** Three replicas whose jobs give the API's own limits, and estimate their tokens as `estimate` or else rightly. */
async function open(quota) {
  const api = await startApi(quota);
  const shared = { per: quota.perMs, scope: "global" };
  const ask = defineJob("ask", {
    rateLimits: [
      { ...shared, key: "requests", limit: quota.requests },
      { ...shared, key: "tokens", limit: quota.tokens, units: (input) => input.estimate ?? input.tokens },
    ],
  });
  const handler = handle(ask, async ({ id, tenant, attempt, input, throttle, spent }) => {
    const reply = await api.call({ id, tenant, attempt, tokens: input.tokens });
    if (reply.status === 429) return throttle("tokens", reply.retryAfterMs);
    spent("tokens", input.tokens);
  });
  const cluster = await startReplicas(3, { slots: 10, handlers: [handler] });
  const flood = (tenant, inputs) =>
    cluster.client.submitMany(inputs.map((input) => ({ job: ask, input, tenant })));
  return { ...cluster, api, ask, flood };
}

const tokensOf = (calls) => sum(calls.map(({ tokens }) => tokens));

test("G4, G5: 50 tenants on three replicas use an API's quota by their weights, with no 429", async () => {
  const quota = { requests: 600, tokens: 55_000, perMs: 5_000 };
  const { client, api, flood, work } = await open(quota);
  // The sample may end inside a burst, whose calls come in any order. So one period must be under 5% of it.
  const periods = 22;
  const measured = periods * quota.tokens;
  // Most are free, since the lightest tenant needs dozens of jobs for one job to be under 5% of its share.
  const paying = [
    ["diamond", 16],
    ["gold", 8],
    ...Array(2).fill(["silver", 4]),
    ...Array(6).fill(["bronze", 2]),
  ];
  const tenants = Array.from({ length: 50 }, (_, index) => {
    const [tier, weight] = paying[index] ?? ["free", 1];
    return { id: `tenant-${index}`, tier, weight, least: index % 2 === 0 ? 80 : 120 };
  });
  const owed = (weight) => (measured * weight) / sum(tenants.map((tenant) => tenant.weight));
  for (const { id, tier, weight, least } of tenants) {
    await client.tenants.set(id, { tier });
    const length = Math.ceil((1.2 * owed(weight)) / least);
    await flood(
      id,
      Array.from({ length }, (_, n) => ({ tokens: least + ((n * 7) % 11) })),
    );
  }
  await work();
  await until(() => tokensOf(api.served) > measured || api.refused.length > 0, { timeoutMs: 180_000 });

  expect(api.refused).toEqual([]);
  expect(api.served.filter(({ attempt }) => attempt !== "1")).toEqual([]);
  expect(new Set(api.served.map(({ id }) => id)).size).toBe(api.served.length);
  let total = 0;
  const sample = api.served.filter(({ tokens }) => {
    total += tokens;
    return total <= measured;
  });
  // At full use, the call after these comes exactly so many periods after the first.
  const elapsedMs = api.served[sample.length].atMs - sample[0].atMs;
  expect((periods * quota.perMs) / elapsedMs).toBeGreaterThanOrEqual(0.95);
  for (const { id, weight } of tenants) {
    const share = tokensOf(sample.filter(({ tenant }) => tenant === id)) / owed(weight);
    expect(Math.abs(share - 1), id).toBeLessThan(0.05);
  }
}, 240_000);

test("G5: behind a flood of 10,000, a quiet tenant gets one of a rate limit's next openings", async () => {
  const { client, api, ask, flood, work } = await open({ requests: 4, tokens: 1_000, perMs: 500 });
  await client.tenants.set("flood", { tier: "diamond" });
  await flood("flood", Array(10_000).fill({ tokens: 1 }));
  await work();
  await until(() => api.served.length >= 4);
  const { id } = await client.submit(ask, { tokens: 1 }, { tenant: "quiet" });
  const before = api.served.length;
  await client.result(id);
  // One burst may have been on its way as the job was submitted.
  expect(api.served.findIndex(({ tenant }) => tenant === "quiet") - before).toBeLessThan(8);
}, 120_000);

test("with estimates that are far too low, throttle and spent get every job done with no failure", async () => {
  const { client, api, flood, work } = await open({ requests: 1_000, tokens: 1_000, perMs: 500 });
  const jobs = await flood("acme", Array(40).fill({ tokens: 100, estimate: 1 }));
  await work();
  await Promise.all(jobs.map(({ id }) => client.result(id)));
  expect(api.served).toHaveLength(40);
  expect(api.refused.length).toBeGreaterThan(0);
  // Only the jobs that had started when the quota ran out meet a 429: at most one for each slot, in each period.
  expect(api.refused.length).toBeLessThanOrEqual(30 * 4);
  expect((await client.jobs.list()).jobs.filter(({ failures }) => failures > 0)).toEqual([]);
});
