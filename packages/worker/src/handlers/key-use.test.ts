import { expect, test } from "vitest";
import { handle } from "./handle.js";
import { runHandler } from "./run-handler.js";
import { isJobVerdict } from "./verdict.js";

const keys = { rate: ["requests", "tokens"], concurrency: ["seats"] };
const job = { jobId: "1", attempt: 1, name: "job", scheduledForMs: 0, keys };
const run = (body, options = {}, fields = {}) =>
  runHandler(handle("job", body), { ...job, ...fields }, options);

test("middleware gets a throttle as a verdict, and sees no failure", async () => {
  const seen = [];
  const middleware = [async (_, next) => void seen.push(isJobVerdict(await next()))];
  for (const key of ["tokens", "seats"]) {
    const outcome = await run(({ throttle }) => throttle(key, "2s"), { middleware });
    expect(outcome).toEqual({ type: "snoozed", delayMs: 2_000, throttledKey: key });
  }
  expect(seen).toEqual([true, true]);
});

test("a later job.spent takes the place of an earlier one for its key alone", async () => {
  let last: unknown;
  const body = ({ spent }) => [spent("tokens", 5), spent("requests", 0), spent("tokens", 2.5)];
  await run(body, { onSpent: (units) => (last = units) });
  expect(last).toEqual([
    { key: "requests", units: 0 },
    { key: "tokens", units: 2.5 },
  ]);
});

test.each([
  [
    (job) => job.throttle("token", 1),
    /job.throttle names the key "token".*It has "requests", "tokens", "seats"/,
  ],
  [(job) => job.spent("seats", 1), /job.spent names the key "seats", but this job has no such rate limit/],
  [(job) => job.spent(undefined, 1), /key must be/],
  ...[-1, Number.NaN, Infinity, "5", undefined].map((units) => [
    (job) => job.spent("tokens", units),
    /units must be/,
  ]),
  ...[-1, Number.NaN, "soon", null].map((delay) => [
    (job) => job.throttle("tokens", delay),
    /throttle must be/,
  ]),
  [(job) => void job.throttle("tokens", 1), /Write "return job.throttle/],
])("a bad call fails the attempt, and says why (%#)", async (body, words) => {
  expect(await run(body)).toMatchObject({ type: "failed", message: expect.stringMatching(words) });
});

test("a job with no keys is told that it has none", async () => {
  const outcome = await run((job) => job.throttle("tokens", 1), {}, { keys: undefined });
  expect(outcome.message).toContain("It has none.");
});
