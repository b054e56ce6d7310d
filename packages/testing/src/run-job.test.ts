import { defineJob, handle } from "@evenkeel/worker";
import { expect, test } from "vitest";
import { z } from "zod";
import { runJob } from "./run-job.js";

const double = defineJob("double", {
  input: z.object({ n: z.coerce.number() }),
  queue: "math",
  maxAttempts: 3,
});
const run = (body, input = undefined, options = {}) => runJob(handle("any", body), input, options);

test("onLog gets what the handler logs", async () => {
  const lines = [];
  await runJob(
    handle("job", ({ log }) => log.info("hello", { n: 1 })),
    null,
    { onLog: (line) => lines.push(line) },
  );
  expect(lines).toMatchObject([{ level: "info", attempt: 1, message: "hello", fields: { n: 1 } }]);
});

test("a handler may throttle and correct the keys that its definition or the options give it", async () => {
  const rateLimits = [{ key: (input) => input.model, limit: 9, per: "1m", units: () => 2 }];
  const handler = handle(defineJob("ask", { rateLimits }), (job) => {
    job.spent("small", 7);
    return job.throttle("small", "3s");
  });
  const throttled = {
    outcome: "snoozed",
    delayMs: 3_000,
    throttledKey: "small",
    spent: { small: 7 },
    progress: [],
  };
  expect(await runJob(handler, { model: "small" })).toEqual(throttled);
  expect((await runJob(handler, { model: "large" })).error.message).toContain('It has "large"');
  expect(
    await runJob(handler, { model: "large" }, { rateLimits: [{ key: "small", limit: 1, per: 1 }] }),
  ).toEqual(throttled);
});

test("middleware runs around the handler", async () => {
  const middleware = [async (job, next) => `${await next()} for ${job.tenant}`];
  const run = await runJob(
    handle("job", () => "done"),
    null,
    { middleware },
  );
  expect(run).toMatchObject({ outcome: "succeeded", output: "done for test" });
});

test("the handler gets parsed input and the job's defaults, and its output and progress come back", async () => {
  const handler = handle(double, ({ input, progress, tenant, queue, attempt, maxAttempts }) => {
    progress(0.5);
    progress(1);
    return { n: input.n * 2, tenant, queue, attempt, maxAttempts };
  });
  expect(await runJob(handler, { n: "21" }, { tenant: "acme", failures: 2 })).toEqual({
    outcome: "succeeded",
    output: { n: 42, tenant: "acme", queue: "math", attempt: 3, maxAttempts: 3 },
    progress: [0.5, 1],
  });
});

test("a throw gives the very error, and a snooze and a discard give their terms", async () => {
  const error = new RangeError("no");
  expect((await run(() => Promise.reject(error))).error).toBe(error);
  expect(await run((job) => job.snooze("1m"))).toMatchObject({ outcome: "snoozed", delayMs: 60_000 });
  expect(await run((job) => job.discard("gone"))).toMatchObject({ outcome: "discarded", reason: "gone" });
});

test("what would fail in a worker fails here", async () => {
  const failed = (text) => ({ outcome: "failed", error: { message: expect.stringContaining(text) } });
  expect(await run((job) => void job.snooze("1m"))).toMatchObject(failed("did not return"));
  const typed = defineJob("typed", { output: z.bigint() });
  expect(
    await runJob(
      handle(typed, () => 1n),
      null,
    ),
  ).toMatchObject(failed("output"));
  expect(
    await runJob(
      handle(double, () => {}),
      { n: "many" },
    ),
  ).toMatchObject(failed("input"));
});

test("the signal given is the job's", async () => {
  const signal = AbortSignal.abort("enough");
  expect(await run((job) => job.signal.throwIfAborted(), null, { signal })).toMatchObject({
    error: "enough",
  });
});

test("a mistake in the call rejects, and names the field", async () => {
  await expect(run(() => {}, null, { tennant: "a" })).rejects.toThrow(/did you mean "tenant"/i);
  await expect(run(() => {}, new Map())).rejects.toMatchObject({ code: "invalid_input" });
  await expect(run(() => {}, null, { attempt: 0 })).rejects.toMatchObject({ field: "attempt" });
  await expect(runJob(double, {})).rejects.toMatchObject({ field: "handler" });
});

test("a result that cannot be stored is a success with a reason, as in a worker", async () => {
  expect(await run(() => 1n)).toMatchObject({
    outcome: "succeeded",
    output: null,
    reason: expect.stringContaining("BigInt"),
  });
});
