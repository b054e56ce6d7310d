import { expect, it } from "vitest";
import { checkUsage } from "./usage.js";

/** A job that goes back unstarted, runs out of memory, and then succeeds at a larger size. */
function goodHistory() {
  const group = { tenant: "acme", name: "report", queue: "default" };
  const events = [
    ["sm", "running"],
    ["sm", "ready", { outcome: "returned", slotMs: 0, cpuMs: null }],
    ["sm", "running"],
    ["md", "scheduled", { outcome: "oom", slotMs: 10.1, cpuMs: 3 }],
    ["md", "running"],
    ["md", "succeeded", { outcome: "succeeded", slotMs: 20.2, cpuMs: null }],
  ].map(([size, state, ended]) => ({ ...group, jobId: "a", size, state, ended }));
  const usage = [
    { ...group, size: "sm", attempts: 1, succeeded: 0, failed: 1, slotMs: 10.1, cpuMs: 3, costMs: 10.1 },
    { ...group, size: "md", attempts: 1, succeeded: 1, failed: 0, slotMs: 20.2, cpuMs: 0, costMs: 20.2 },
  ];
  return { events, usage, jobs: [{ tenant: "acme", costMs: 30.3 }] };
}

it("a ledger that has each attempt once is good", () => {
  expect([...checkUsage(goodHistory())]).toEqual([]);
});

it.each([
  ["30.301 as the costMs of acme", { costMs: 20.201 }],
  ["20.2 as the costMs of globex", { tenant: "globex" }],
  ["2 as the attempts", { attempts: 2 }],
  ["0 as the succeeded of acme/report/default/md", { name: "other" }],
  ["1 as the failed", { failed: 1 }],
  ["20 as the slotMs", { slotMs: 20 }],
  ["1 as the cpuMs", { cpuMs: 1 }],
])("the checker reports a ledger that has %s", (text, change) => {
  const history = goodHistory();
  Object.assign(history.usage[1], change);
  expect([...checkUsage(history)]).toContainEqual({
    kind: "wrong_usage",
    message: expect.stringContaining(text),
  });
});
