import { openStore } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { createHarness, leaseMs, reportOf } from "../../contract-tests/src/store/harness.js";

const oom = { type: "failed", kind: "oom", name: "OutOfMemory", message: "" };
const backoff = { initialMs: 0, factor: 2, maxMs: 0 };

test("a job that runs out of memory climbs through the sizes that its own queue has on demand", async () => {
  const h = createHarness(await openStore());
  const onDemand = [
    { queue: "both", size: "md" },
    { queue: "both", size: "lg" },
    { queue: "large", size: "lg" },
  ];
  const queues = ["both", "large", "none"];
  const ids = await h.addAll(queues.map((queue) => ({ queue, backoff, maxAttempts: 3 })));
  async function failAll() {
    const reports = (await h.start(3, { queues })).map((attempt) => reportOf(attempt, { outcome: oom }));
    await h.store.rounds.run({ leaseMs, reports, onDemand });
    return Promise.all(ids.map(h.status));
  }

  const waiting = (size) => ({ size, state: "ready", reason: { code: "no_worker" } });
  expect(await failAll()).toMatchObject(["md", "lg", "sm"].map(waiting));
  expect(await failAll()).toMatchObject(["lg", "lg", "sm"].map(waiting));
  expect(await failAll()).toMatchObject(["lg", "lg", "sm"].map((size) => ({ size, state: "failed" })));
});
