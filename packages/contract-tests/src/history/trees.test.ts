import { expect, it } from "vitest";
import { checkHistory } from "../history.js";

/**
 * "parent" stores a step and gives way, spawns "a" and "b" and waits, and then joins them and takes two notifications.
 * "a" is preemptible and loses its work once, and "b" is discarded.
 */
function goodHistory() {
  const seqs = {};
  const attempt = (jobId, number, outcome, state) => [
    [jobId, "running", number],
    [jobId, state, number, { outcome, slotMs: 10, cpuMs: null }],
  ];
  const events = [
    ["parent", "ready", 0],
    ...attempt("parent", 1, "preempted", "ready"),
    ...attempt("parent", 2, "waiting", "blocked"),
    ["a", "ready", 0],
    ["b", "ready", 0],
    ...attempt("a", 1, "preempted", "ready"),
    ...attempt("a", 2, "succeeded", "succeeded"),
    ...attempt("b", 1, "discarded", "failed"),
    ["parent", "ready", 2],
    ...attempt("parent", 3, "succeeded", "succeeded"),
  ].map(([jobId, state, attempt, ended], index) => {
    seqs[jobId] = (seqs[jobId] ?? 0) + 1;
    return { jobId, seq: seqs[jobId], state, attempt, ended, at: new Date(index * 100) };
  });
  const job = { tenant: "acme", state: "succeeded", reason: null, failures: 0, maxAttempts: 3 };
  const child = (key) => ({ ...job, id: key, parentId: "parent", child: { group: "files", key } });
  const by = (attempt, name) => ({ jobId: "parent", attempt, name });
  const sent = (token, outcome) => ({ jobId: "parent", name: "go", token, outcome });
  return {
    submits: [],
    cancels: [],
    runs: [
      { jobId: "a", attempt: 1, startedAtMs: 0, endedAtMs: 10, completed: false, wasPreempted: true },
      { jobId: "a", attempt: 2, startedAtMs: 20, endedAtMs: 30, completed: true },
      { jobId: "parent", attempt: 3, startedAtMs: 40, endedAtMs: 50, completed: true },
    ],
    jobs: [
      {
        ...job,
        id: "parent",
        attempt: 3,
        costMs: 30,
        children: { total: 2, succeeded: 1, failed: 1, cancelled: 0 },
      },
      { ...child("a"), attempt: 2, costMs: 20, preemptible: true },
      { ...child("b"), attempt: 1, costMs: 10, state: "failed" },
    ],
    limits: [],
    events,
    sinks: {},
    chargedMs: { acme: 60 },
    counts: {},
    preemptAfterMs: 100,
    trees: {
      steps: [
        { ...by(1, "list"), sign: "ran" },
        { ...by(1, "list"), sign: "gave", value: "x" },
        { ...by(2, "list"), sign: "gave", value: "x" },
      ],
      spawns: [
        { ...by(2, "files"), keys: ["a", "b"], confirmed: true },
        { ...by(2, "files"), keys: ["never stored"], confirmed: false },
      ],
      joins: [{ ...by(3, "files"), counts: { succeeded: 1, failed: 1, cancelled: 0 } }],
      notifications: [
        sent("refused", "refused"),
        sent("lost", "unknown"),
        sent("one", "acknowledged"),
        sent("two", "unknown"),
      ],
      receipts: [
        { ...by(3, "go"), turn: 0, token: "one" },
        { ...by(3, "go"), turn: 1, token: null },
        { ...by(3, "go"), turn: 2, token: "two" },
      ],
    },
  };
}

const set = Object.assign;
const waitsFor = (code, key) => (h) => set(h.jobs[0], { state: "blocked", reason: { code, key } });
const kindsIn = (history) => checkHistory(history).map(({ kind }) => kind);

it("a history with a tree, notifications and attempts that gave way is good", () => {
  expect(checkHistory(goodHistory())).toEqual([]);
});

it("a child may be cancelled unasked only when a job above it has stopped", () => {
  for (const code of ["requested", "parent_ended"]) {
    const history = goodHistory();
    history.jobs[2].reason = { code };
    expect(kindsIn(history)).toEqual(["lost_job"]);
    expect(kindsIn({ ...history, cancels: ["parent"] })).toEqual([]);
  }
});

it("a join that fails fast need not wait for the other children", () => {
  const history = goodHistory();
  set(history.trees.joins[0], { failFast: true, counts: { succeeded: 0, failed: 1, cancelled: 0 } });
  expect(checkHistory(history)).toEqual([]);
});

function loseWorkAgain({ events, runs }) {
  for (const attempt of [3, 4, 5]) {
    events.push({ ...events[8], attempt });
    runs.push({ ...runs[0], attempt });
  }
}

it.each([
  [
    "phantom_job",
    '"a" in group "files" of job parent exists 2 times',
    (h) => set(h.jobs[2].child, { key: "a" }),
  ],
  ["phantom_job", 'Nobody spawned the child "c"', (h) => set(h.jobs[2].child, { key: "c" })],
  ["phantom_job", "is not of its parent's tenant", (h) => set(h.jobs[2], { tenant: "other" })],
  ["lost_job", '"never stored" in group', (h) => set(h.trees.spawns[1], { confirmed: true })],
  ["lost_job", '"c" in group', (h) => set(h.trees.spawns[0], { keys: ["a", "b", "c"], confirmed: false })],
  [
    "miscount",
    "counts 2/1/0 of 2 children, and has 1/1/0 of 2",
    (h) => set(h.jobs[0].children, { succeeded: 2 }),
  ],
  ["miscount", "counts 0/0/0 of 0 children", (h) => set(h.jobs[0], { children: null })],
  [
    "miscount",
    "gave 2/1/0, and its children ended 1/1/0",
    (h) => set(h.trees.joins[0].counts, { succeeded: 2 }),
  ],
  ["miscount", "before job a had ended", (h) => set(h.trees.joins[0], { attempt: 2 })],
  [
    "miscount",
    "gave 0/1/0, and also 1/1/0",
    ({ trees: { joins } }) =>
      joins.push({ ...joins[0], failFast: true, counts: { ...joins[0].counts, succeeded: 0 } }),
  ],
  ["left_waiting", "which have all ended", waitsFor("waiting_for_children", "files")],
  [
    "left_waiting",
    "which has been sent",
    (h) => h.trees.receipts.shift() && waitsFor("waiting_for_notification", "go")(h),
  ],
  ["repeated_step", "gave x and y", (h) => set(h.trees.steps[2], { value: "y" })],
  ["repeated_step", "ran again in attempt 2", (h) => set(h.trees.steps[2], { sign: "ran" })],
  ["misused_notification", "one was used twice", (h) => set(h.trees.receipts[1], { token: "one" })],
  ["misused_notification", "wait 0 gave one and null", (h) => set(h.trees.receipts[1], { turn: 0 })],
  [
    "misused_notification",
    "was never sent or was refused",
    (h) => set(h.trees.receipts[1], { token: "refused" }),
  ],
  ["misused_notification", "two was used before one", (h) => set(h.trees.receipts[0], { turn: 3 })],
  ["wrong_preemption", "is not preemptible", (h) => set(h.jobs[1], { preemptible: false })],
  ["wrong_preemption", "began no step", (h) => h.trees.steps.shift()],
  ["wrong_preemption", "after only 100 ms", (h) => set(h, { preemptAfterMs: 200 })],
  [
    "wrong_preemption",
    "failed attempt 1 because it gave way",
    (h) => set(h.events[8].ended, { outcome: "error" }),
  ],
  ["wrong_preemption", "failed as attempt 1 gave way", (h) => set(h.events[8], { state: "failed" })],
  ["wrong_preemption", "lost its work 4 times", loseWorkAgain],
])("of trees and giving way, the checker reports %s: %s", (kind, text, spoil) => {
  const history = goodHistory();
  spoil(history);
  expect(checkHistory(history)).toContainEqual({ kind, message: expect.stringContaining(text) });
});
