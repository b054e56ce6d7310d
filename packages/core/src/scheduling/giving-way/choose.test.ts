import fc from "fast-check";
import { expect, it } from "vitest";
import { applyReport } from "../../scheduling.js";
import { configure, emptyLedger, plan, submit } from "../fixtures/simulation.js";
import { chooseWhoGivesWay } from "./choose.js";
import { shortShares } from "./shortages.js";

const afterMs = 5_000;
const tenant = fc.record({
  tier: fc.constantFrom("free", "free", "silver", "diamond"),
  cap: fc.constantFrom(null, null, 1, 3),
  jobs: fc.integer({ min: 1, max: 30 }),
  estCostMs: fc.constantFrom(undefined, 10, 3_600_000),
});
const world = fc.record({
  slots: fc.integer({ min: 1, max: 24 }),
  hogs: fc.array(tenant, { minLength: 1, maxLength: 4 }),
  newcomers: fc.array(tenant, { minLength: 1, maxLength: 3 }),
  heldMs: fc.constantFrom(afterMs, 60_000, 1_800_000),
});

const credit = (count) => [{ workerId: "worker", session: 1, size: "sm", queues: ["default"], count }];

/** The hogs' jobs have had the slots for a while when the newcomers come. The same world gives the same ledger. */
function build({ slots, hogs, newcomers, heldMs }) {
  const ledger = emptyLedger();
  const enter =
    (prefix) =>
    ({ jobs, estCostMs, ...settings }, index) => {
      configure(ledger, `${prefix} ${index}`, settings);
      for (let count = 0; count < jobs; count++) submit(ledger, { tenant: `${prefix} ${index}`, estCostMs });
    };
  const report = (job, outcome?) => {
    const usage = { workerId: "worker", jobId: job.id, attempt: 1, slotMs: ledger.nowMs };
    applyReport(ledger, { ...usage, outcome }, 30_000, () => false);
  };
  hogs.forEach(enter("hog"));
  const running = plan(ledger, credit(slots));
  ledger.nowMs += heldMs;
  for (const job of running) report(job);
  newcomers.forEach(enter("newcomer"));
  ledger.nowMs += afterMs;
  return { ledger, running, report };
}

function choose({ ledger, running }) {
  const worker = { id: "worker", size: "sm", queues: ["default"], held: new Map() };
  for (const { share } of running) worker.held.set(share.account, (worker.held.get(share.account) ?? 0) + 1);
  const waiters = new Set(shortShares(ledger, [worker]).keys());
  const candidates = running.map((job) => ({ job, worker, mode: "at_once", weighsQueues: false }));
  const { ask } = chooseWhoGivesWay(ledger, {
    afterMs,
    workers: [worker],
    waiters,
    candidates,
    asked: [],
    freed: [],
  });
  return ask.map(({ job }) => job.id);
}

it("G5: somebody gives way to a newcomer, and the planner gives each freed slot to another tenant, and one to a tenant that had none", () => {
  fc.assert(
    fc.property(world, (chosen) => {
      const askedIds = choose(build(chosen));
      expect(askedIds.length).toBeGreaterThan(0);
      const { ledger, running, report } = build(chosen);
      const holders = new Set(running.map(({ share }) => share.account.id));
      const takers = askedIds.map((id) => {
        const job = ledger.jobs.get(id);
        report(job, { type: "returned", preempted: true });
        const [{ share }] = plan(ledger, credit(1));
        expect(share).not.toBe(job.share);
        return share.account.id;
      });
      expect(takers.some((id) => !holders.has(id))).toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  );
});

it.each([
  [2, 0],
  [0, 1],
])(
  "on a worker with queue weights, for a tenant that holds %i slots in another queue, %i give way",
  (held, count) => {
    const ledger = emptyLedger();
    for (let index = 0; index < 20; index++) {
      submit(ledger, { tenant: "hog" });
      submit(ledger, { tenant: "waiter", queue: "other" });
    }
    const running = [
      ...plan(ledger, credit(8 - held)),
      ...plan(ledger, [{ ...credit(held)[0], queues: ["other"] }]),
    ];
    ledger.nowMs += afterMs;
    const worker = { id: "worker", size: "sm", queues: ["default", "other"], held: new Map() };
    for (const { share } of running)
      worker.held.set(share.account, (worker.held.get(share.account) ?? 0) + 1);
    const waiters = new Set(shortShares(ledger, [worker]).keys());
    const candidates = running.map((job) => ({ job, worker, mode: "at_once", weighsQueues: true }));
    const scene = { afterMs, workers: [worker], waiters, candidates, asked: [], freed: [] };
    expect(chooseWhoGivesWay(ledger, scene).ask).toHaveLength(count);
  },
);
