import { expect, it } from "vitest";
import { runFaults } from "./fault-run.js";
import { faultKinds } from "./faults.js";

// Other test files share the machine, so `pnpm faults` is what holds recovery to its time bounds.
it("G1, G2, G3, G4, G6, G7, G8: through every kind of fault, no job is lost, no limit passed and no process crashes", async () => {
  const { problems, history, folder, discard } = await runFaults({
    seed: 1,
    faults: faultKinds,
    code: "sources",
  });
  expect(problems, `the logs are in ${folder}`).toEqual([]);
  discard();

  // A run in which the faults hit nothing would pass the checker too.
  const outcomes = new Set(history.events.map(({ ended }) => ended?.outcome));
  expect([...outcomes]).toEqual(
    expect.arrayContaining(["succeeded", "error", "snoozed", "lost", "returned", "preempted", "waiting"]),
  );
  const states = new Set(history.events.map(({ state }) => state));
  expect([...states]).toEqual(expect.arrayContaining(["blocked", "failed", "cancelled"]));
  expect(history.jobs.some(({ input }) => input.schedule)).toBe(true);
  expect(history.runs.some(({ wasPreempted }) => wasPreempted)).toBe(true);
  expect(history.trees.joins.some(({ counts }) => counts.succeeded > 0)).toBe(true);
  expect(history.trees.receipts.some(({ token }) => token)).toBe(true);
}, 600_000);
