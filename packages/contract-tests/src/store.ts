import { describe } from "vitest";
import { administrationCases } from "./store/administration.js";
import { atMostOnceCases } from "./store/at-most-once.js";
import { attemptCases } from "./store/attempts.js";
import { givingWayCases } from "./store/giving-way.js";
import { type OpenStore, storeTest } from "./store/harness.js";
import { historyCases } from "./store/history.js";
import { jobTypeCases } from "./store/job-types.js";
import { keyCases } from "./store/keys.js";
import { leaseCases } from "./store/leases.js";
import { lockCases } from "./store/locks.js";
import { logCases } from "./store/logs.js";
import { orderCases } from "./store/order.js";
import { outboxCases } from "./store/outbox.js";
import { prefetchCases } from "./store/prefetch.js";
import { rateLimitCases } from "./store/rate-limits.js";
import { readCases } from "./store/reads.js";
import { scheduleCases } from "./store/schedules.js";
import { sharedKeyCases } from "./store/shared-keys.js";
import { submitCases } from "./store/submits.js";
import { tenantLimitCases } from "./store/tenant-limits.js";
import { totalCapCases } from "./store/total-cap.js";
import { childCases } from "./store/trees/children.js";
import { notificationCases } from "./store/trees/notifications.js";
import { stepCases } from "./store/trees/steps.js";
import { treeTest } from "./store/trees/tree-harness.js";
import { wholeTreeCases } from "./store/trees/whole-trees.js";
import { twinCases } from "./store/twins.js";
import { upkeepCases } from "./store/upkeep.js";
import { usageCases } from "./store/usage.js";

export type { OpenStore, StoreUnderTest } from "./store/harness.js";

/** The tests that any store must pass. Each test calls `open` for an empty one. */
export function storeContract(open: OpenStore): void {
  const test = storeTest(open);
  describe("the store contract", () => {
    describe("attempts", () => attemptCases(test));
    describe("leases", () => leaseCases(test));
    describe("prefetch", () => prefetchCases(storeTest(open, (store) => store.rounds.canPrefetch === true)));
    describe("totalCap", () => totalCapCases(storeTest(open, (store) => store.tiers.hasTotalCap === true)));
    describe("at most once", () =>
      atMostOnceCases(storeTest(open, (store) => store.submits.canRunAtMostOnce === true)));
    describe("giving way", () => givingWayCases(storeTest(open, (store) => store.givingWay !== undefined)));
    describe("logs", () => logCases(storeTest(open, (store) => store.logs !== undefined)));
    describe("job types", () => jobTypeCases(storeTest(open, (store) => store.jobTypes !== undefined)));
    const remembers = storeTest(open, (store) => store.usage !== undefined);
    describe("usage", () => usageCases(remembers));
    describe("history", () => historyCases(remembers));
    const withSteps = treeTest(storeTest(open, (store) => store.steps !== undefined));
    describe("trees: steps and sleeps", () => stepCases(withSteps));
    describe("trees: notifications", () => notificationCases(withSteps));
    describe("trees: children", () => childCases(withSteps));
    describe("trees: cancel, retry and removal", () => wholeTreeCases(withSteps));
    describe("order", () => orderCases(test));
    describe("tenant limits", () => tenantLimitCases(test));
    describe("locks and concurrency limits", () => lockCases(test));
    const withKeys = storeTest(open, (store) => store.submits.canLimitRates === true);
    describe("shared keys", () => sharedKeyCases(withKeys));
    describe("rate limits", () => rateLimitCases(withKeys));
    describe("listing and changing keys", () =>
      keyCases(storeTest(open, (store) => store.keys !== undefined)));
    describe("queueing twins", () => twinCases(test));
    describe("submit and admission", () => submitCases(test));
    describe("reads and reasons", () => readCases(test));
    describe("tenants, processes and insight", () => administrationCases(test));
    describe("schedules", () => scheduleCases(test));
    describe("outbox and sinks", () => outboxCases(test));
    describe("retention and deletion", () => upkeepCases(test));
  });
}
