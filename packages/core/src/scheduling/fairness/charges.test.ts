import { expect, it } from "vitest";
import { applyReport, expireLease } from "../../scheduling.js";
import { emptyLedger, plan, submit } from "../fixtures/simulation.js";
import { service } from "./tags.js";

function start(ledger, { prefetch = false, estCostMs = undefined } = {}) {
  submit(ledger, { tenant: "acme", estCostMs });
  return plan(ledger, [
    { workerId: "w", session: 1, size: "sm", queues: ["default"], count: 1, prefetch },
  ])[0];
}

function finish(ledger, job, afterMs, usage) {
  ledger.nowMs += afterMs;
  const report = { workerId: "w", jobId: job.id, attempt: 1, outcome: { type: "succeeded" }, ...usage };
  applyReport(ledger, report, 30_000, () => false);
}

it.each([
  ["its turnaround", 130, "slot", false, 130],
  ["no outage", 60_000, "slot", false, 100],
  ["no time that it waited at its worker", 130, "slot", true, 100],
  ["CPU time alone under that meter", 130, "cpu", false, 20],
])("a job's tag pays for %s, and its cost does not change", (_, afterMs, meter, prefetch, paidMs) => {
  const ledger = emptyLedger(1, meter);
  const job = start(ledger, { prefetch });
  finish(ledger, job, afterMs, { slotMs: 100, cpuMs: 20 });
  const costMs = meter === "cpu" ? 20 : 100;
  expect(job.share).toMatchObject({ tag: service(paidMs, 1), provisional: 0n, servedMs: costMs });
  expect([job.costMs, job.share.account.usageMs]).toEqual([costMs, costMs]);
});

it("a lost job costs its estimate, and its tag pays for as much of that as is trusted", () => {
  const ledger = emptyLedger();
  finish(ledger, start(ledger, { estCostMs: 10_000 }), 100, { slotMs: 100 });
  const job = start(ledger, { estCostMs: 10_000 });
  ledger.nowMs += 30_000;
  expireLease(ledger, job);
  expect([job.costMs, job.share.tag]).toEqual([10_000, service(200, 1)]);
});

it("short jobs that were under-estimated do not multiply a long job's estimate", () => {
  const ledger = emptyLedger();
  finish(ledger, start(ledger, { estCostMs: 1 }), 100, { slotMs: 100 });
  expect(start(ledger, { estCostMs: 60_000 }).lease.estimateMs).toBeLessThan(61_000);
});
