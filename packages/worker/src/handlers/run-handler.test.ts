import { AsyncLocalStorage } from "node:async_hooks";
import { defineJob, limits } from "@evenkeel/core";
import { reasonsOf } from "@evenkeel/core/internal";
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

test("an input or an output that its schema refuses fails the attempt", async () => {
  const job = defineJob("job", { input: z.object({ n: z.number() }), output: z.object({ url: z.string() }) });
  const handler = handle(job, () => ({ url: 5 }) as never);
  const failure = (field) => ({ type: "failed", kind: "error", message: expect.stringContaining(field) });
  expect(await runHandler(handler, { ...assignment, input: '{"n":"x"}' })).toMatchObject(failure("input.n"));
  expect(await runHandler(handler, { ...assignment, input: '{"n":1}' })).toMatchObject(failure("output.url"));
});

class Result {
  rowCount = 1;
  rows = [{ at: new Date(0), ratio: Number.NaN }];
  parse = () => {};
}

test.each([
  [
    "a class instance",
    new Result(),
    '{"rowCount":1,"rows":[{"at":"1970-01-01T00:00:00.000Z","ratio":null}]}',
  ],
  ["the results of Promise.all", [undefined, 1], "[null,1]"],
  ["a URL", new URL("https://a.example/"), '"https://a.example/"'],
  ["a small Buffer", Buffer.from([7]), '{"type":"Buffer","data":[7]}'],
])("with no schema, returning %s succeeds with what JSON writes of it", async (_, value, output) => {
  expect(await run(() => value)).toEqual({ type: "succeeded", output });
});

const circular = new Result();
circular.rows.push(circular);
const doubled = (depth, leaf) => (depth === 0 ? leaf : Array(2).fill(doubled(depth - 1, leaf)));
const nested = (depth, leaf) => (depth === 0 ? leaf : [nested(depth - 1, leaf)]);

test.each([
  ["too much text", () => "x".repeat(limits.outputBytes), /output is over the limit/],
  ["a BigInt", () => ({ total: 1n }), /BigInt/],
  ["a cycle", () => circular, /circular/],
  ["a function", () => () => {}, /output is a function/],
  ["a toJSON that throws", () => ({ toJSON: () => JSON.parse("{") }), /JSON/],
  ["a graph that stands for terabytes", () => doubled(40, new Date(0)), /over the limit/],
  ["a huge Buffer", () => ({ body: Buffer.alloc(2 ** 28) }), /over the limit/],
  ["too deep a value", () => [new Date(0), nested(70, 1)], /nested/],
])("with no schema, returning %s succeeds with no output and a reason", async (_, handler, why) => {
  expect(await run(handler)).toEqual({ type: "succeeded", outputOmitted: expect.stringMatching(why) });
});

test.each([
  ["does not fit it", z.number(), "five"],
  ["fits it but is not JSON", z.date(), new Date()],
  ["is too large", z.string(), "x".repeat(limits.outputBytes)],
])("with a schema, an output that %s is marked so that the job is not retried", async (_, output, value) => {
  const handler = handle(defineJob("job", { output }), () => value);
  expect(await runHandler(handler, assignment)).toMatchObject({ type: "failed", invalidOutput: true });
});

test("too large a progress fails the attempt as any error does", async () => {
  const outcome = await run((job) => job.progress("x".repeat(5_000)));
  expect(outcome).toMatchObject({
    type: "failed",
    message: expect.stringMatching(/progress is over the limit/),
  });
  expect(outcome.invalidOutput).toBeUndefined();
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

const coded = (message, fields) => Object.assign(new Error(message), fields);
const chain = (depth, root) =>
  depth === 0 ? root : new Error(`step ${depth}`, { cause: chain(depth - 1, root) });
const ownCause = new Error("again");
ownCause.cause = new Error("and again", { cause: ownCause });

test.each([
  [
    "a cause's code",
    new TypeError("fetch failed", { cause: coded("closed", { code: "UND_ERR_SOCKET" }) }),
    "UND_ERR_SOCKET",
  ],
  ["its own code", coded("duplicate key", { code: "23505" }), "code 23505"],
  ["a response's status", coded("failed", { response: { status: 429, body: "hunter2" } }), "status 429"],
  ["a cause that is text", new Error("outer", { cause: "quota spent" }), "Caused by: quota spent"],
  ["a cause that is an object", new Error("outer", { cause: { code: "E42", key: "hunter2" } }), "E42"],
  ["the code of a thrown object", { message: "no", code: "E42", key: "hunter2" }, "E42"],
  ["an error inside a thrown object", { error: { message: "rate limited" } }, "rate limited"],
  [
    "every error of an aggregate",
    new AggregateError([new Error("one"), coded("two", { code: "ETIMEDOUT" })]),
    "ETIMEDOUT",
  ],
  ["the end of a long chain", chain(100, new Error("the root")), "the root"],
  ["the cause of a huge error", new Error("x".repeat(1e5), { cause: new Error("the root") }), "the root"],
  ["a cause that leads back to it", ownCause, "and again"],
  [
    "a cause beside one that cannot be read",
    new AggregateError([revoked, new Error("readable")], "all"),
    "readable",
  ],
])("a failure keeps %s", async (_, thrown, reason) => {
  const failure = await throwing(thrown);
  expect(reasonsOf(failure).join("\n")).toContain(reason);
  expect(JSON.stringify(failure)).not.toContain("hunter2");
  expect(Buffer.byteLength(failure.stack)).toBeLessThanOrEqual(limits.errorStackBytes);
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
