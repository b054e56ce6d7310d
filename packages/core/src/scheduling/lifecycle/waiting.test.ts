import { expect, it } from "vitest";
import { emptyJob } from "../fixtures/empty-job.js";
import { emptyLedger } from "../fixtures/simulation.js";
import { intake } from "./waiting.js";

it.each([
  [0, "ready"],
  [1, "scheduled"],
])("a job submitted after its round read the clock, with a delay of %i ms, is %s", (delayMs, state) => {
  const ledger = emptyLedger();
  const record = { ...emptyJob("late", ledger.nowMs + 2, 0), runAtMs: ledger.nowMs + 2 + delayMs };
  intake(ledger, ledger.addJob(record, ledger.share(ledger.account("acme"), "default", "sm")));
  expect(ledger.changes.take()).toMatchObject([{ seq: 1, state }]);
});
