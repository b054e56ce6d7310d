import { until } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { module, startCluster } from "./fixtures/cluster.js";

test("an lg worker runs lg jobs first and steals md, then sm, and an sm worker never gets a larger job", async (context) => {
  const { client, submit, workerProcess, final } = (await startCluster({ lease: "30s" })).scope(context);
  const small = await workerProcess({ size: "sm" });
  const larger = [];
  for (const size of ["md", "lg", "md", "lg"]) larger.push(await submit("sleep", 0, { size }));
  expect(await final(await submit("sleep", 0))).toMatchObject({ output: small.pid });
  for (const id of larger) expect(await client.status(id)).toMatchObject({ state: "ready", attempt: 0 });
  small.kill("SIGTERM");
  await small.exited;

  const smallest = await submit("sleep", 0, { priority: -10 });
  const large = await workerProcess({ size: "lg" });
  await large.waitForOutput(`started ${smallest}`);
  const order = [...large.output.matchAll(/started (\S+)/g)].map(([, id]) => id);
  expect(order).toEqual([larger[1], larger[3], larger[0], larger[2], smallest]);
});

test("a job over its memory is killed as oom, and its retry moves up a size", async (context) => {
  const { client, submit, worker, final } = (await startCluster({ lease: "30s" })).scope(context);
  await worker({ module, size: "md", memory: { sm: "280MB", md: "1GB" } });
  await until(async () => JSON.stringify(await client.workers.list()).includes('"md"'));
  expect(await final(await submit("allocate", 300))).toMatchObject({
    state: "succeeded",
    size: "md",
    attempt: 2,
    output: 300,
    errors: [{ attempt: 1, kind: "oom" }],
  });
});

test("an isolated job's CPU time reaches the tenant's charge", async (context) => {
  const cluster = await startCluster({ lease: "30s", meter: "cpu" });
  const { client, tenant, submit, worker, final } = cluster.scope(context);
  await worker({ module });
  const status = await final(await submit("burn, then sleep", { burnMs: 300, sleepMs: 700 }));
  expect(status.cpuMs).toBeGreaterThanOrEqual(300);
  expect(status.cpuMs).toBeLessThan(700);
  expect(status.costMs).toBeCloseTo(status.cpuMs, -1);
  expect((await client.tenants.get(tenant)).recentUsageMs).toBeCloseTo(status.cpuMs, -1);
});
