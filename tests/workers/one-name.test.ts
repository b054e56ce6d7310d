import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd } from "@evenkeel/test-support";
import { createWorker, handle } from "@evenkeel/worker";
import { expect, test, vi } from "vitest";
import { openClient } from "../client/routes.js";
import { startNamedReplicas } from "./fixtures/one-name.js";

test("workers and clients spread over the addresses of one name", async () => {
  const { url, replicas } = await startNamedReplicas("30s");
  const reads = replicas.map(({ store }) => vi.spyOn(store.tiers, "list"));
  // The chance that 30 all pick the same of two addresses is 1 in 500 million.
  for (let count = 0; count < 30; count++) {
    const worker = createWorker({ url, handlers: [handle("job", () => {})], logger: silentLogger });
    atTestEnd(() => worker.stop({ grace: 0 }));
    await Promise.all([worker.start(), openClient({ url }).tiers.list()]);
  }

  expect(replicas.map(({ dispatcher }) => dispatcher.stats().workers)).not.toContain(0);
  expect(reads.map(({ mock }) => mock.calls.length)).not.toContain(0);
});
