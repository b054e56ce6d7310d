import { expect, test } from "vitest";
import { countOf, rateOf, reopenMs, seatsOf } from "../../../contract-tests/src/store/key-harness.js";
import { openHarness } from "../fixtures/sessions.js";

const jobMs = 25_000;

test.each([
  ["concurrency key", { concurrency: seatsOf(100) }, jobMs],
  ["rate limit", { rateLimits: [rateOf(100)] }, reopenMs],
])(
  "G5: among 2,000 tenants, one that weighs as much as all the others gets half of a global %s",
  async (_, key, stepMs) => {
    const h = await openHarness();
    const job = { ...key, estCostMs: jobMs };
    const crowd = Array.from({ length: 2_000 }, (_, index) => ({ ...job, tenant: `tenant-${index}` }));
    await h.store.tenants.set("heavy", { multiplier: crowd.length });
    await h.addAll([...crowd, ...crowd, ...crowd, ...crowd]);
    await h.addMany(8_000, { ...job, tenant: "heavy" });
    await h.intake();

    const started = [];
    while (started.length < 10_000) {
      const running = await h.start(400);
      expect(running).toHaveLength(100);
      started.push(...running);
      await h.store.advanceClock(jobMs);
      await h.finish(running, { type: "succeeded" }, jobMs);
      await h.store.advanceClock(stepMs - jobMs);
    }
    // The crowd's turns fall together, so only whole passes through it show the shares. Its first comes before any second.
    expect(countOf(started.slice(2_000), "heavy") / 4_000).toBeCloseTo(1, 1);
  },
);
