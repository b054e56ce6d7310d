import { AsyncLocalStorage } from "node:async_hooks";
import { defineJob, limits } from "@evenkeel/core";
import { expect, test } from "vitest";
import { z } from "zod";
import { handle } from "./handle.js";
import { runHandler } from "./run-handler.js";

const assignment = {
  ...{ jobId: "7", attempt: 2, name: "job", tenant: "acme", queue: "default", size: "sm" },
  ...{ failures: 1, maxAttempts: 5, timeoutMs: 1_000, scheduledForMs: 86_400_000 },
} as const;
const run = (handler, options?) => runHandler(handle("job", handler), assignment, options);
const throwing = (value) => run(() => Promise.reject(value));

test("the handler gets the job's facts and its parsed input", async () => {
  const job = defineJob("job", { input: z.string().transform((text) => text.length) });
  const handler = handle(job, ({ id, tenant, input, attempt, failures, scheduledFor }) => {
    return [id, tenant, input, attempt, failures, scheduledFor.toISOString()];
  });
  expect(await runHandler(handler, { ...assignment, input: '"four"' })).toEqual({
    type: "succeeded",
    output: '["7","acme",4,2,1,"1970-01-02T00:00:00.000Z"]',
  });
});

test("an input or an output that its schema refuses is an ordinary failure", async () => {
  const job = defineJob("job", { input: z.object({ n: z.number() }), output: z.object({ url: z.string() }) });
  const handler = handle(job, () => ({ url: 5 }) as never);
  const failure = (field) => ({ type: "failed", kind: "error", message: expect.stringContaining(field) });
  expect(await runHandler(handler, { ...assignment, input: '{"n":"x"}' })).toMatchObject(failure("input.n"));
  expect(await runHandler(handler, { ...assignment, input: '{"n":1}' })).toMatchObject(failure("output.url"));
});

test.each([
  ["too large", () => "x".repeat(limits.outputBytes), /output is over the limit/],
  ["no JSON", () => ({ total: 1n }), /output\.total is a BigInt/],
  ["beside too large a progress", (job) => job.progress("x".repeat(5_000)), /progress is over the limit/],
])("an output that is %s fails the attempt", async (_, handler, message) => {
  expect(await run(handler)).toMatchObject({ type: "failed", message: expect.stringMatching(message) });
});

test("snooze and discard count when they are returned, and fail the attempt when they are not", async () => {
  expect(await run(({ snooze }) => snooze("1m"))).toEqual({ type: "snoozed", delayMs: 60_000 });
  expect(await run(async (job) => job.discard("gone"))).toEqual({ type: "discarded", message: "gone" });
  expect(await run((job) => void job.snooze(5))).toMatchObject({
    message: expect.stringMatching(/return job\.snooze/),
  });
  expect(await run((job) => void job.discard(""))).toMatchObject({
    message: expect.stringMatching(/return job\.discard/),
  });
  expect(await run((job) => job.snooze("soon"))).toMatchObject({
    message: expect.stringMatching(/^snooze must be/),
  });
});

test("an output that looks like a snooze is only an output", async () => {
  expect(await run(() => ({ type: "snoozed", delayMs: 1 }))).toMatchObject({ type: "succeeded" });
});

const { proxy: revoked, revoke } = Proxy.revocable({}, {});
revoke();

test.each([
  ["undefined", undefined, "The handler threw undefined, which is not an Error."],
  ["text", "no luck", "no luck"],
  ["a symbol", Symbol("odd"), "The handler threw Symbol(odd), which is not an Error."],
  [
    "an object",
    { password: "hunter2" },
    "The handler threw an object that is not an Error. Its keys: password.",
  ],
  ["a NUL and a lone surrogate", new Error("a\0b\ud800"), "a\\0b\ufffd"],
  ["an empty AggregateError", new AggregateError([new Error("refused")]), "refused"],
  ["a revoked proxy", [revoked], "The handler threw a value that cannot be read."],
])("throwing %s gives a readable failure", async (_, value, message) => {
  const outcome = await throwing(Array.isArray(value) ? value[0] : value);
  expect(outcome).toMatchObject({ type: "failed", kind: "error", message });
});

test("a huge error is cut at a whole character, and a stack shows its cause", async () => {
  const { message, stack } = await throwing(new Error("é".repeat(1e6)));
  expect(message).toMatch(/^é+…$/);
  expect(Buffer.byteLength(message)).toBeLessThanOrEqual(limits.errorMessageBytes);
  expect(Buffer.byteLength(stack)).toBeLessThanOrEqual(limits.errorStackBytes);
  const caused = await throwing(new Error("outer", { cause: new RangeError("inner") }));
  expect(caused.stack).toContain("Caused by: RangeError: inner");
});

test("the caller's signal, progress and thrown value pass through", async () => {
  const seen = [];
  const signal = AbortSignal.abort(new Error("stop"));
  const note = (value) => seen.push(value);
  const handler = (job) => {
    job.progress({ done: 1 });
    job.signal.throwIfAborted();
  };
  await run(handler, { signal, onProgress: note, onError: note });
  expect(seen).toEqual([{ done: 1 }, signal.reason]);
});

test("the handler runs inside the tracing context, which sees it fail", async () => {
  const context = new AsyncLocalStorage();
  const failures = [];
  const tracing = {
    inject: () => undefined,
    run: (job, handler) =>
      context.run(job.jobId, handler).catch((error) => {
        failures.push(error);
        throw error;
      }),
  };
  expect(await run(async () => context.getStore(), { tracing })).toMatchObject({ output: '"7"' });
  await run(() => Promise.reject("broken"), { tracing });
  expect(failures).toEqual(["broken"]);
});
