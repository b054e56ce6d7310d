import { isFinal } from "@evenkeel/core/kit";
import { until } from "@evenkeel/test-support";
import { handle } from "@evenkeel/worker";
import { beforeAll, expect, test, vi } from "vitest";
import { module, startCluster } from "./fixtures/cluster.js";

vi.setConfig({ testTimeout: 180_000 });

let cluster: Awaited<ReturnType<typeof startCluster>>;
let prefetched = new Set();
const lastAssignments = new Map();
beforeAll(async () => {
  const onRound = ({ result }) => {
    for (const each of result.assignments) {
      if (each.prefetched) prefetched.add(each.job.jobId);
      lastAssignments.set(each.job.jobId, each);
    }
  };
  cluster = await startCluster({ onRound });
});

function scope(context) {
  const own = cluster.scope(context);
  prefetched = new Set();
  const submitAll = async (jobs) => {
    const all = jobs.map((job) => ({
      tenant: own.tenant,
      queue: own.queue,
      backoff: { initial: 1 },
      ...job,
    }));
    return (await own.client.submitMany(all)).map(({ id }) => id);
  };
  return { ...own, submitAll };
}

const echoes = (count, options = {}) =>
  Array.from({ length: count }, (_, input) => ({ job: "echo", input, ...options }));

test.for(["none", "process"])(
  "with isolation %s, prefetched jobs each run once",
  async (isolation, context) => {
    const { submitAll, worker, final } = scope(context);
    const ids = await submitAll(echoes(400));
    await worker({ module, isolation, slots: 2, prefetch: 50 });
    for (const [output, id] of ids.entries()) {
      expect(await final(id)).toMatchObject({ state: "succeeded", output, failures: 0 });
    }
    expect(prefetched.size).toBeGreaterThan(0);
  },
);

test("G1: a prefetched job that kills its worker at once fails in the end, and the jobs behind it do not", async (context) => {
  const { client, submitAll, workerProcess, final } = scope(context);
  const poison = { job: "kill worker", maxAttempts: 1 };
  const ids = await submitAll([...echoes(300), poison, ...echoes(30, { maxAttempts: 1 })]);
  const [poisonId, ...behind] = ids.slice(300);
  // The worker that is left over is the one that finishes the other jobs.
  let worker = await workerProcess({ prefetch: 50 });
  const kills = [];
  while (!isFinal((await client.status(poisonId)).state)) {
    await worker.exited;
    kills.push(lastAssignments.get(poisonId).prefetched ? "prefetched" : "in a slot");
    await until(async () => (await client.status(poisonId)).state !== "running");
    worker = await workerProcess({ prefetch: 50 });
  }
  expect(await final(poisonId)).toMatchObject({ state: "failed", failures: 1, errors: [{ kind: "lost" }] });
  expect([["prefetched", "in a slot"], ["in a slot"]]).toContainEqual(kills);
  for (const id of behind) expect(await final(id)).toMatchObject({ state: "succeeded", failures: 0 });
  expect(prefetched.size).toBeGreaterThan(0);
});

test("G5: a tenant whose jobs cannot be prefetched gets its share of a prefetching worker", async (context) => {
  const { client, tenant, submitAll, worker } = scope(context);
  const capped = `${tenant} with a cap`;
  await client.tenants.set(capped, { cap: 100 });
  const heldMs = { [tenant]: 0, [capped]: 0 };
  let runs = 0;
  const echo = handle("echo", async (job) => {
    const startedAt = performance.now();
    await new Promise((resolve) => setTimeout(resolve, 20));
    if (job.tenant !== capped && heldMs[capped] === 0) return;
    if (++runs <= 2_400) heldMs[job.tenant] += performance.now() - startedAt;
  });
  await submitAll(echoes(5_000));
  await worker({ handlers: [echo], slots: 8, prefetch: 100 });
  await until(() => prefetched.size > 0);
  await submitAll(echoes(3_000, { tenant: capped }));
  await until(() => runs > 2_400, { timeoutMs: 120_000 });
  expect(heldMs[capped] / (heldMs[capped] + heldMs[tenant])).toBeGreaterThan(0.35);
});
