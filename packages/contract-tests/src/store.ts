import { describe } from "vitest";
import { attemptCases } from "./store/attempts.js";
import { type OpenStore, storeTest } from "./store/harness.js";
import { leaseCases } from "./store/leases.js";
import { lockCases } from "./store/locks.js";
import { orderCases } from "./store/order.js";
import { tenantLimitCases } from "./store/tenant-limits.js";
import { twinCases } from "./store/twins.js";

export type { OpenStore, StoreUnderTest } from "./store/harness.js";

/** The tests that any store must pass. Each test calls `open` for an empty one. */
export function storeContract(open: OpenStore): void {
  const test = storeTest(open);
  describe("the store contract", () => {
    describe("attempts", () => attemptCases(test));
    describe("leases", () => leaseCases(test));
    describe("order", () => orderCases(test));
    describe("tenant limits", () => tenantLimitCases(test));
    describe("locks and concurrency limits", () => lockCases(test));
    describe("queueing twins", () => twinCases(test));
  });
}
