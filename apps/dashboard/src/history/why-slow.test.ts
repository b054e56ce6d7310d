import { expect, test } from "vitest";
import { stepsOf, valuesAt } from "./series.js";
import { whySlow } from "./why-slow.js";

const at = (minute) => new Date(minute * 60_000).toISOString();
const none = { turn: 0, cap: 0, key: 0, pause: 0, noWorker: 0 };
const quick = {
  stepMs: 60_000,
  backlog: 1,
  started: 100,
  slotMs: 60_000,
  entitledMs: 60_000,
  waitP50Ms: 5,
  waitP95Ms: 20,
  heldMs: none,
  heldBy: null,
};
const heldBy = (hold, fields = {}) => ({
  ...quick,
  waitP95Ms: 50_000,
  heldBy: hold,
  heldMs: { ...none, [hold]: 50_000 },
  ...fields,
});
const judge = (total, points = [total]) =>
  whySlow(
    { totals: [total], points: points.map((point, minute) => ({ ...point, at: at(minute) })) },
    "today",
    "tenant",
  );

test.each([
  ["It was not slow", quick],
  ["A cap or a rate held it back", heldBy("cap")],
  ["Its jobs waited for a key", heldBy("key")],
  ["No worker could take its jobs", heldBy("noWorker", { started: 0, waitP95Ms: null })],
  ["It had more work than its share of the slots", heldBy("turn")],
  ["Other tenants' jobs held the slots", heldBy("turn", { slotMs: 20_000 })],
])("the answer is: %s", (text, total) => {
  expect(judge(total).text).toBe(text);
});

test("one bad minute in a quick day is found, with the cause that led up to it", () => {
  const day = { ...quick, heldBy: "turn", heldMs: { ...none, turn: 900_000, pause: 50_000 } };
  const points = [quick, heldBy("pause", { waitP95Ms: null }), { ...quick, waitP95Ms: 55_000 }, quick];
  expect(judge(day, points)).toMatchObject({
    text: "It was paused",
    why: expect.stringContaining("with 55s"),
  });
});

test("a step with no point is zero, and an old point covers all the steps that it spans", () => {
  const steps = stepsOf({ from: at(1), to: at(6), stepMs: 60_000 });
  const points = [
    { at: at(0), stepMs: 180_000, backlog: 7 },
    { at: at(4), stepMs: 60_000, backlog: 2 },
  ];
  expect(valuesAt(steps, points, ({ backlog }) => backlog)).toEqual([7, 7, 0, 2, 0]);
});
