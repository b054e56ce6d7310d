import fc from "fast-check";
import { expect, it } from "vitest";
import { configure, emptyLedger, plan, submit } from "../fixtures/simulation.js";

const size = fc.constantFrom("sm", "md", "lg");
const tenants = ["a", "b", "c", "d"];
const settings = fc.record({
  tier: fc.constantFrom("free", "silver", "diamond"),
  multiplier: fc.constantFrom(0.5, 1, 3),
  cap: fc.constantFrom(null, null, 1, 4),
  rate: fc.constantFrom(null, null, { limit: 3, per: 1_000 }),
});
const job = fc.record({
  tenant: fc.constantFrom(...tenants),
  queue: fc.constantFrom("x", "y"),
  size,
  priority: fc.integer({ min: -6, max: 6 }),
  estCostMs: fc.constantFrom(undefined, 10, 5_000),
});
const worker = fc.record({
  size,
  queues: fc.constantFrom(["x"], ["x", "y"], ["y", "x"]),
  count: fc.integer({ min: 1, max: 12 }),
});
const world = fc.record({
  settings: fc.array(settings, { minLength: 4, maxLength: 4 }),
  jobs: fc.array(job, { maxLength: 60, size: "max" }),
  workers: fc.array(worker, { minLength: 1, maxLength: 5 }),
});

function build({ settings, jobs, workers }) {
  const ledger = emptyLedger();
  for (const [index, tenant] of tenants.entries()) configure(ledger, tenant, settings[index]);
  for (const each of jobs) submit(ledger, each);
  return { ledger, credits: workers.map((each, index) => ({ ...each, workerId: `w${index}`, session: 1 })) };
}

const summary = (jobs) => jobs.map(({ id, lease }) => `${id} on ${lease.workerId}`);

it("a round gives the same assignments as its credits served one at a time", () => {
  fc.assert(
    fc.property(world, (input) => {
      const [round, singly] = [build(input), build(input)];
      const singles = singly.credits.flatMap((credit) => Array(credit.count).fill({ ...credit, count: 1 }));
      expect(summary(plan(round.ledger, round.credits))).toEqual(
        summary(singles.flatMap((credit) => plan(singly.ledger, [credit]))),
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

it("G4, G5: no cap or rate is passed, and no credit is left beside a job that may run on it", () => {
  fc.assert(
    fc.property(world, (input) => {
      const { ledger, credits } = build(input);
      const started = plan(ledger, credits);
      const room = ({ cap, rate, running }) => Math.min(cap ?? Infinity, rate?.limit ?? Infinity) - running;
      for (const account of ledger.accounts.values()) expect(room(account)).toBeGreaterThanOrEqual(0);
      for (const { workerId, count, queues, size } of credits) {
        const order = ["sm", "md", "lg"];
        const fits = ({ share: { lane } }) =>
          queues.includes(lane.queue) && order.indexOf(lane.size) <= order.indexOf(size);
        const own = started.filter(({ lease }) => lease.workerId === workerId);
        expect(own.every(fits)).toBe(true);
        const waiting = [...ledger.jobs.values()].filter(
          (each) => each.state === "ready" && room(each.share.account) > 0,
        );
        expect(own.length === count || !waiting.some(fits)).toBe(true);
      }
    }),
    { seed: 2, numRuns: 300 },
  );
});
