import { expect, it } from "vitest";
import { checkRateLimits } from "./rate-limits.js";

const start = (jobId, ms) => ({ jobId, attempt: 1, state: "running", at: new Date(ms) });
const end = (jobId, ms, outcome = "succeeded") => ({
  ...start(jobId, ms),
  state: "succeeded",
  ended: { outcome },
});

/** Jobs "a" and "b" share 10 units a second, and each estimates 6 unless it says otherwise. */
function judge(events, { a = {}, b = {}, overrides = [], pauses = [] } = {}) {
  const uses = [
    { jobId: "a", units: 6, ...a },
    { jobId: "b", units: 6, ...b },
  ];
  const rateLimits = [{ name: "The quota", limit: 10, perMs: 1_000, uses, overrides }];
  return [...checkRateLimits({ rateLimits, pauses, events })].map(({ message }) => message).join();
}

it("a window slides, and counts units", () => {
  expect(judge([start("a", 900), start("b", 1_900)])).toBe("");
  expect(judge([start("a", 900), start("b", 1_100)])).toContain("had 12 once attempt 1 of job b");
  expect(judge([start("a", 900), start("b", 900), start("other", 900)], { b: { units: 4 } })).toBe("");
});

it("less than the estimate may count at once, and more must count once the handler has reported", () => {
  expect(judge([start("a", 0), start("b", 5)], { a: { spent: 4 } })).toBe("");
  const more = { a: { units: 1, spent: 5 } };
  expect(judge([start("a", 0), start("b", 5), end("a", 9)], more)).toBe("");
  expect(judge([start("a", 0), end("a", 4, "lost"), start("b", 5)], more)).toBe("");
  expect(judge([start("a", 0), end("a", 4), start("b", 5)], more)).toContain("had 11");
});

it("nothing starts during a throttle or a pause, and an override takes the limit's place", () => {
  const throttled = [start("a", 0), end("a", 10, "snoozed")];
  const a = { units: 1, throttleMs: 500 };
  expect(judge([...throttled, start("b", 510)], { a })).toBe("");
  expect(judge([...throttled, start("b", 500)], { a })).toContain("was throttled");
  const span = { fromMs: 100, toMs: 200 };
  const pauses = [{ ...span, name: "The pause", jobIds: ["b"] }];
  expect(judge([start("a", 150), start("b", 200)], { a, pauses })).toBe("");
  expect(judge([start("b", 150)], { pauses })).toContain("The pause was in force");
  const both = [start("a", 0), start("b", 150)];
  expect(judge(both, { overrides: [{ ...span, limit: 12 }] })).toBe("");
  expect(judge(both, { a, overrides: [{ ...span, limit: 6 }] })).toContain("allows 6");
});
