import { setTimeout as sleep } from "node:timers/promises";
import { silentLogger } from "@evenkeel/core/kit";
import { until } from "@evenkeel/test-support";
import { handle } from "@evenkeel/worker";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { gate, startCluster } from "./fixtures/cluster.js";

vi.setConfig({ testTimeout: 180_000 });

const lease = 6_000;
let cluster: Awaited<ReturnType<typeof startCluster>>;
let withLongLeases: typeof cluster;
beforeAll(async () => {
  cluster = await startCluster({ lease });
  withLongLeases = await startCluster({ lease: 2 * lease });
});

const bulk = "x".repeat(900_000);
const handlers = [
  handle("bulky", () => bulk),
  handle("measure", (job) => job.input.length),
  handle("throw", () => Promise.reject(Object.assign(new Error("no"), { stack: bulk.slice(0, 8_000) }))),
  handle("chatter", async (job) => {
    for (let step = 0; step < 40; step++) {
      job.progress(`${step} ${bulk.slice(0, 3_500)}`);
      await sleep(200);
    }
  }),
];

/** A worker 70 ms away that also runs another tenant's long job, whose lease `isUndisturbed` checks at the end. */
async function farWorker(context, { bytesPerSecond = Infinity, on = cluster, ...options }) {
  const scope = on.scope(context);
  const proxy = await scope.proxy();
  proxy.delay(35);
  proxy.throttle(bytesPerSecond);
  const logger = { ...silentLogger, warn: vi.fn() };
  const healthy = gate("healthy");
  const all = [...handlers, ...healthy.handlers];
  const worker = await scope.worker({ port: proxy.port, handlers: all, logger, ...options });
  const healthyId = await scope.submit("healthy", null, { tenant: `${scope.tenant} beside` });
  const { finish } = await healthy.run();
  const { client, tenant, queue } = scope;
  const count = (state) => client.jobs.count({ tenant, state });

  return {
    ...scope,
    worker,
    count,
    async submitMany(length, job, input?, more = {}) {
      const jobs = Array.from({ length }, () => ({ job, input, tenant, queue, maxAttempts: 1, ...more }));
      return (await client.submitMany(jobs)).map(({ id }) => id);
    },
    async allEnded(length) {
      const hasEnded = async () => (await sleep(100, await count(["succeeded", "failed"]))) === length;
      await until(hasEnded, { timeoutMs: 120_000 });
    },
    async isUndisturbed() {
      finish();
      expect(await scope.final(healthyId)).toMatchObject({ state: "succeeded", attempt: 1 });
      expect(logger.warn.mock.calls).toEqual([]);
    },
  };
}

test("G8: 500 slots that return 900 KB each lose no lease, and another tenant's small results pass them", async (context) => {
  const far = await farWorker(context, { slots: 500 });
  await far.submitMany(60, "bulky");
  await until(async () => (await far.count("succeeded")) > 0);
  const small = await far.submit("measure", "abc", { tenant: `${far.tenant} small` });
  expect(await far.final(small)).toMatchObject({ state: "succeeded", attempt: 1 });
  expect(await far.count("succeeded")).toBeLessThan(40);
  await far.allEnded(60);
  expect(await far.count("succeeded")).toBe(60);
  await far.isUndisturbed();
});

describe.concurrent("on a slow link", () => {
  test("G8: a result that takes longer than a lease and its job's timeout to send arrives", async (context) => {
    const far = await farWorker(context, { slots: 2, bytesPerSecond: 100_000 });
    const [id] = await far.submitMany(1, "bulky", null, { timeout: "1s" });
    await far.allEnded(1);
    const { state, attempt, output } = await far.final(id);
    expect([state, attempt, output === bulk]).toEqual(["succeeded", 1, true]);
    await far.isUndisturbed();
  });

  test("G8: large inputs cost no lease", async (context) => {
    const far = await farWorker(context, { slots: 30, bytesPerSecond: 2_000_000 });
    await far.submitMany(20, "measure", bulk);
    await far.allEnded(20);
    expect(await far.count("succeeded")).toBe(20);
    await far.isUndisturbed();
  });

  test("G8: large errors cost no lease", async (context) => {
    const far = await farWorker(context, { slots: 500, bytesPerSecond: 200_000 });
    await far.submitMany(250, "throw");
    await far.allEnded(250);
    expect(await far.client.jobs.count({ tenant: far.tenant, error: "LeaseExpired" })).toBe(0);
    await far.isUndisturbed();
  });

  test("G8: much progress costs no lease", async (context) => {
    const far = await farWorker(context, { slots: 200, bytesPerSecond: 400_000 });
    await far.submitMany(150, "chatter");
    await far.allEnded(150);
    expect(await far.count("succeeded")).toBe(150);
    await far.isUndisturbed();
  });

  test("a stopping worker delivers the results that it has, for as long as they keep moving", async (context) => {
    // A stopping worker waits for one lease at most, and these results need nearly 5 s.
    const far = await farWorker(context, { on: withLongLeases, slots: 5, bytesPerSecond: 600_000 });
    await far.submitMany(4, "bulky");
    await until(async () => (await far.count("succeeded")) > 0);
    await far.worker.stop({ grace: 0 });
    expect(await far.count("succeeded")).toBe(4);
  });
});
