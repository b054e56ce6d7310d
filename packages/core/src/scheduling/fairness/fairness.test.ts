import { describe, expect, it } from "vitest";
import { configure, simulate } from "../fixtures/simulation.js";
import { service } from "./tags.js";

const minutes = 60_000;
const tiers = { free: 1, bronze: 2, silver: 4, gold: 8, diamond: 16 };

function expectShares(shareOf, weights) {
  const total = Object.values(weights).reduce((sum, weight) => sum + weight);
  for (const [tenant, weight] of Object.entries(weights)) {
    expect(Math.abs(shareOf(tenant, Object.keys(weights)) / (weight / total) - 1), tenant).toBeLessThan(0.02);
  }
}

describe.each([1, 2, 3])("G5: in a simulation with seed %i", (seed) => {
  it("five backlogged tiers get slot time by weight", () => {
    const world = simulate(seed, { sm: 8 });
    for (const tenant of Object.keys(tiers)) world.flood({ tenant, costMs: 1_000 });
    expectShares(world.runFor(15 * minutes), tiers);
  });

  it("estimates that are ten times too low or too high change no share", () => {
    const world = simulate(seed, { sm: 8 });
    const estimates = { honest: 1_000, under: 100, over: 10_000 };
    for (const [tenant, estCostMs] of Object.entries(estimates))
      world.flood({ tenant, costMs: 1_000, estCostMs });
    expectShares(world.runFor(15 * minutes), { honest: 1, under: 1, over: 1 });
  });

  it("a small pool is fair while another size is busy", () => {
    const world = simulate(seed, { sm: 20, lg: 2 });
    world.flood({ tenant: "free", size: "lg", costMs: 1_000 });
    world.flood({ tenant: "bronze", size: "lg", costMs: 1_000 });
    world.flood({ tenant: "other", costMs: 1_000 });
    expectShares(world.runFor(8 * minutes), { free: 1, bronze: 2 });
  });

  it("jobs that sleep in their slot pay for it like busy ones", () => {
    const world = simulate(seed, { sm: 8 });
    world.flood({ tenant: "busy", costMs: 1_000 });
    world.flood({ tenant: "sleepy", costMs: 1_000, busy: 0.01 });
    expectShares(world.runFor(5 * minutes), { busy: 1, sleepy: 1 });
  });

  it("34 s jobs get no more than 1 s jobs", () => {
    const world = simulate(seed, { sm: 8 });
    world.flood({ tenant: "long", costMs: 34_000 });
    world.flood({ tenant: "short", costMs: 1_000 });
    expectShares(world.runFor(40 * minutes), { long: 1, short: 1 });
  });

  it.each([
    ["a cap is lifted", { cap: 1 }, { cap: null }],
    ["a pause ends", { paused: true }, { paused: false }],
  ])("shares follow weights as soon as %s", (_, before, after) => {
    const world = simulate(seed, { sm: 8 });
    world.flood({ tenant: "bronze", costMs: 1_000, settings: before });
    world.flood({ tenant: "free", costMs: 1_000 });
    world.runFor(5 * minutes);
    configure(world.ledger, "bronze", after);
    expectShares(world.runFor(3 * minutes), { free: 1, bronze: 2 });
  });

  it("a tenant that over-estimates while alone banks no credit", () => {
    const world = simulate(seed, { sm: 8 });
    world.flood({ tenant: "over", costMs: 100, estCostMs: 1_000 });
    world.runFor(minutes);
    world.flood({ tenant: "rival", costMs: 100 });
    expect(world.runFor(10_000)("over")).toBeLessThan(0.55);
  });

  it.each([1, 100, 1_000, 10_000])(
    "an idle tenant takes one of the next slots from a flood that estimates %i ms",
    (estCostMs) => {
      const world = simulate(seed, { sm: 8 });
      for (const tenant of ["diamond", "gold"]) world.flood({ tenant, costMs: 1_000, estCostMs });
      for (let visit = 0; visit < 10; visit++) {
        world.runFor(20_000);
        const before = world.starts.length;
        const job = world.add({ tenant: "quiet", costMs: 1_000 });
        world.runFor(10_000);
        expect(world.starts.indexOf(job) - before).toBeOneOf([0, 1, 2]);
      }
    },
  );

  it("a backlogged tenant gets at least half its share beside a stream of new tenants", () => {
    const world = simulate(seed, { sm: 8 });
    world.flood({ tenant: "backlogged", costMs: 1_000 });
    const lane = world.ledger.lane("default", "sm");
    let newcomers = 0;
    // Nine others are always at work or waiting, so a fair share is a tenth.
    world.every(10, () => {
      while (lane.activeShares < 10) world.add({ tenant: `new ${newcomers++}`, costMs: 1_000, once: true });
    });
    expect(world.runFor(5 * minutes)("backlogged")).toBeGreaterThan(0.05);
  });

  it("a backlogged tenant gets at least half its share beside trickling tenants", () => {
    const world = simulate(seed, { sm: 4 });
    world.flood({ tenant: "backlogged", costMs: 1_000 });
    const trickling = Array.from({ length: 9 }, (_, index) => world.ledger.account(`trickle ${index}`));
    world.every(10, () => {
      for (const { id, backlog, running } of trickling) {
        if (backlog + running === 0) world.add({ tenant: id, costMs: 1_000 });
      }
    });
    expect(world.runFor(5 * minutes)("backlogged")).toBeGreaterThan(0.05);
  });

  it("a tenant alone uses every slot, up to its cap", () => {
    const world = simulate(seed, { sm: 8 });
    world.flood({ tenant: "free", costMs: 1_000 });
    world.runFor(minutes);
    expect(world.free.sm).toBe(0);
    configure(world.ledger, "free", { cap: 3 });
    world.runFor(minutes);
    expect(world.free.sm).toBe(5);
  });

  it("millisecond jobs are still shared fairly after a century on ten thousand slots", () => {
    const world = simulate(seed, { sm: 8 });
    world.ledger.lane("default", "sm").virtualNow = service(100 * 365 * 86_400_000 * 10_000, 1);
    for (const tenant of Object.keys(tiers)) world.flood({ tenant, costMs: 3 });
    expectShares(world.runFor(3_000), tiers);
  });
});
