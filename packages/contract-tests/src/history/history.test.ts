import { expect, it } from "vitest";
import { checkHistory } from "../history.js";

/** Two jobs under one lock: "a" is lost once and then succeeds, and "b" follows it. "c" is cancelled. */
function goodHistory() {
  const ended = (outcome, slotMs) => ({ outcome, slotMs, cpuMs: null });
  const events = [
    ["a", 1, "ready", 0],
    ["b", 1, "blocked", 0],
    ["c", 1, "scheduled", 0],
    ["a", 2, "running", 1],
    ["a", 3, "ready", 1, ended("lost", 30)],
    ["a", 4, "running", 2],
    ["a", 5, "succeeded", 2, ended("succeeded", 10)],
    ["b", 2, "running", 1],
    ["b", 3, "succeeded", 1, ended("succeeded", 20)],
    ["c", 2, "cancelled", 0],
  ].map(([jobId, seq, state, attempt, ended]) => ({ jobId, seq, state, attempt, ended }));
  const job = { tenant: "acme", state: "succeeded", reason: null, failures: 0, maxAttempts: 3 };
  return {
    submits: [
      { request: "first", outcome: "acknowledged", jobId: "a" },
      { request: "same key", outcome: "acknowledged", jobId: "a" },
      { request: "stored", outcome: "unknown" },
      { request: "not stored", outcome: "unknown" },
      { request: "refused", outcome: "refused" },
    ],
    cancels: ["c"],
    runs: [
      { jobId: "a", attempt: 1, startedAtMs: 0, endedAtMs: 30, completed: false },
      { jobId: "a", attempt: 2, startedAtMs: 100, endedAtMs: 110, completed: true },
      { jobId: "b", attempt: 1, startedAtMs: 110, endedAtMs: 130, completed: true },
    ],
    jobs: [
      {
        ...job,
        id: "a",
        request: "first",
        onceKey: "key",
        attempt: 2,
        outputAttempt: 2,
        failures: 1,
        costMs: 40,
      },
      { ...job, id: "b", request: "stored", attempt: 1, outputAttempt: 1, costMs: 20 },
      {
        ...job,
        id: "c",
        onceKey: "tick",
        state: "cancelled",
        reason: { code: "requested" },
        attempt: 0,
        costMs: 0,
      },
    ],
    limits: [{ name: "The lock", limit: 1, jobIds: ["a", "b"] }],
    events,
    sinks: { redis: [...events, ...events].reverse() },
    chargedMs: { acme: 60 },
    counts: { permits: 0 },
  };
}

it("a history with a lost attempt, unknown outcomes and repeated events is good", () => {
  expect(checkHistory(goodHistory())).toEqual([]);
});

it("a manual retry starts the count of failures again", () => {
  const history = goodHistory();
  history.events[4].state = "failed";
  history.events.splice(5, 0, { jobId: "a", seq: 4, state: "ready", attempt: 1 });
  history.events[6].seq = 5;
  history.events[7].seq = 6;
  history.jobs[0].failures = 0;
  expect(checkHistory({ ...history, sinks: {} })).toEqual([]);
});

it("a prefetched attempt that went back unstarted may have neither a failure nor a charge", () => {
  function judge(failures, costMs) {
    const history = goodHistory();
    history.runs.shift();
    history.events[4].ended = { outcome: "returned", slotMs: 0, cpuMs: null };
    Object.assign(history.jobs[0], { failures, costMs });
    return checkHistory({ ...history, chargedMs: { acme: costMs + 20 } }).map(({ kind }) => kind);
  }
  expect(judge(0, 10)).toEqual([]);
  expect(judge(1, 10)).toEqual(["double_charge"]);
  expect(judge(0, 13)).toEqual(["double_charge"]);
});

const set = Object.assign;
const swap = (list, i, j) => set(list, { [i]: list[j], [j]: list[i] });

it.each([
  ["lost_job", "was acknowledged, and is not stored", (h) => set(h.submits[1], { jobId: "gone" })],
  ["lost_job", "is still ready", (h) => set(h.jobs[2], { state: "ready" })],
  ["lost_job", "no handler completed attempt 1", (h) => set(h.runs[2], { completed: false })],
  ["lost_job", "nobody asked for that", (h) => h.cancels.pop()],
  [
    "lost_job",
    "was given up after 0 of 3 attempts",
    (h) => set(h.jobs[2], { state: "failed", reason: { code: "attempts_exhausted" } }),
  ],
  ["phantom_job", "Nobody submitted job b", (h) => set(h.jobs[1], { request: "invented" })],
  ["phantom_job", "its submit was refused", (h) => set(h.jobs[1], { request: "refused" })],
  ["phantom_job", "its client was told of job a", (h) => set(h.jobs[1], { request: "same key" })],
  ["phantom_job", '"stored" gave the jobs b, c', (h) => set(h.jobs[2], { request: "stored" })],
  ["phantom_job", '"key" gave the jobs a, b', (h) => set(h.jobs[1], { onceKey: "key" })],
  ["phantom_job", "ran or has events, and is not stored", (h) => set(h.runs[0], { jobId: "ghost" })],
  ["phantom_job", "which was never leased", (h) => set(h.runs[0], { attempt: 3 })],
  ["stale_write", "with the output of attempt 1", (h) => set(h.jobs[0], { outputAttempt: 1 })],
  ["overlap", "had two handlers at once", (h) => set(h.runs[0], { endedAtMs: 101 })],
  ["overlap", "had two leases at once", (h) => swap(h.events, 4, 5)],
  ["overlap", "ran attempt 2 2 times", (h) => set(h.runs[0], { attempt: 2 })],
  ["limit_passed", "had these handlers", (h) => set(h.runs[2], { startedAtMs: 105, endedAtMs: 105 })],
  ["limit_passed", "had these leases", (h) => swap(h.events, 6, 7)],
  ["double_charge", "ended 2 times", (h) => h.events.push({ ...h.events[8], seq: 4 })],
  ["double_charge", "cost 40 ms, and its attempts add up to 20 ms", (h) => set(h.jobs[1], { costMs: 40 })],
  ["double_charge", "counts 2 failures of 3, and its events show 1", (h) => set(h.jobs[0], { failures: 2 })],
  ["double_charge", "counts 1 failures of 0", (h) => set(h.jobs[0], { maxAttempts: 0 })],
  ["double_charge", "was charged 80 ms", (h) => set(h.chargedMs, { acme: 80 })],
  ["missing_event", "has the events 2, 3, 4, 5", (h) => h.events.shift()],
  ["missing_event", "its last event says scheduled", (h) => h.events.pop()],
  ["missing_event", "the start of attempt 1", (h) => set(h.events[7], { state: "ready" })],
  ["missing_event", "the end of attempt 1", (h) => set(h.events[8], { ended: undefined })],
  [
    "missing_event",
    "redis never got event 1 (ready) of job a",
    (h) => set(h.sinks, { redis: h.events.slice(1) }),
  ],
  ["missing_event", "The outbox lacks", (h) => h.sinks.redis.push({ jobId: "b", seq: 3, state: "failed" })],
  ["leaked_count", "permits is 1", (h) => set(h.counts, { permits: 1 })],
])("the checker reports %s: %s", (kind, text, spoil) => {
  const history = goodHistory();
  spoil(history);
  expect(checkHistory(history)).toContainEqual({ kind, message: expect.stringContaining(text) });
});
