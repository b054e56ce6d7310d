import { expect, it } from "vitest";
import { randomWorld, runWorld } from "../fixtures/random-world.js";
import { simulate } from "../fixtures/simulation.js";

function expectFair(judge) {
  expect(judge.idleMs).toBe(0);
  expect(judge.worstShortfall).toBeLessThan(1.5);
  expect(judge.furthestBehind).toBeLessThan(1.5);
}

const seeds = Array.from({ length: Number(process.env.FAIRNESS_SEEDS ?? 18) }, (_, index) => index + 1);

it.each(seeds)("G5: no window is unfair to any of the random tenants of seed %i", (seed) => {
  expectFair(runWorld(seed, randomWorld(seed), 20));
});

it.each([2, 8, 100])("jobs that return at once pay for their turnaround, on %i slots", (slots) => {
  const tenants = [
    { tenant: "instant", costMs: 0 },
    { tenant: "steady", costMs: 100 },
  ];
  expectFair(runWorld(1, { slots, turnaroundMs: 10, tenants }, 20));
});

it.each([0.001, 0.1, 10, 100, 1_000])(
  "an estimate that is %d times the cost is harmless after 5 s",
  (error) => {
    const world = simulate(1, { sm: 40 }, { turnaroundMs: 5 });
    world.flood({ tenant: "wrong", costMs: 500, estCostMs: 500 * error });
    world.flood({ tenant: "right", costMs: 500 });
    world.runFor(5_000);
    expect(Math.abs(world.runFor(5_000)("wrong") / 0.5 - 1)).toBeLessThan(0.05);
  },
);
