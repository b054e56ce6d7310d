import { setTimeout as sleep } from "node:timers/promises";
import { createFixedGovernor } from "@evenkeel/governor";
import { until } from "@evenkeel/test-support";
import { handle } from "@evenkeel/worker";
import { beforeAll, expect, test } from "vitest";
import { startCluster } from "./fixtures/cluster.js";

let cluster: Awaited<ReturnType<typeof startCluster>>;
beforeAll(async () => {
  cluster = await startCluster({ lease: 30_000 });
});

test.for([
  ["one slot", async () => ({ slots: 1 })],
  ["prefetch", async () => ({ slots: 4, prefetch: 20 })],
  [
    "a governor",
    async ({ onTestFinished }) => {
      const governor = createFixedGovernor({ concurrency: 4 });
      await governor.start();
      onTestFinished(() => governor.stop());
      return { governor };
    },
  ],
])(
  "queueWeights share a real worker's time, with %s",
  { timeout: 120_000 },
  async ([, settings], context) => {
    const { client, tenant, queue, worker } = cluster.scope(context);
    const [mail, reports] = [`${queue}-mail`, `${queue}-reports`];
    const jobs = (queue, input) => Array.from({ length: 600 }, () => ({ job: "nap", tenant, queue, input }));
    await client.submitMany([...jobs(mail, 80), ...jobs(reports, 30)]);
    // A job holds its slot until the next one starts, however long the machine takes to get there.
    const heldMs = { [mail]: 0, [reports]: 0 };
    const ended = [];
    let starts = 0;
    const nap = handle("nap", async (job) => {
      const startedAt = performance.now();
      const before = ended.shift();
      if (before && ++starts > 20) heldMs[before.queue] += startedAt - before.startedAt;
      await sleep(job.input);
      ended.push({ queue: job.queue, startedAt });
    });
    const queueWeights = { [mail]: 3, [reports]: 1 };
    await worker({ queues: undefined, queueWeights, handlers: [nap], ...(await settings(context)) });
    await until(() => starts > 320, { timeoutMs: 100_000 });
    expect(Math.abs(heldMs[mail] / (heldMs[mail] + heldMs[reports]) - 0.75)).toBeLessThan(0.1);
  },
);
