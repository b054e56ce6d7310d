import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { defineJob } from "@evenkeel/core";
import { atTestEnd, until } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { z } from "zod";
import { createWorker } from "../create-worker.js";
import { startScripted } from "../fixtures/scripted-dispatcher.js";
import { handle } from "./handle.js";
import { HandlerRun } from "./handler-run.js";
import { runHandler } from "./run-handler.js";
import { isJobVerdict } from "./verdict.js";

const assignment = {
  ...{ jobId: "7", attempt: 1, name: "job", tenant: "acme", queue: "default", size: "sm" },
  ...{ failures: 0, maxAttempts: 5, timeoutMs: 1_000, scheduledForMs: 0 },
} as const;
const run = (handler, ...middleware) => runHandler(handle("job", handler), assignment, { middleware });
const boom = () => Promise.reject(new Error("boom"));
const failed = (text) => ({ type: "failed", message: expect.stringContaining(text) });

/** Notes how `next` settled, as a middleware that reports errors would. */
const watching = (seen) => async (_job, next) => {
  try {
    const result = await next();
    seen.push(isJobVerdict(result) ? result.type : result);
    return result;
  } catch (error) {
    seen.push(`threw ${error.message}`);
    throw error;
  } finally {
    seen.push("cleaned up");
  }
};

test("middleware runs in order around the handler, which sees its context", async () => {
  const context = new AsyncLocalStorage();
  const order = [];
  const named = (name) => async (_job, next) => {
    order.push(`${name} in`);
    await next();
    order.push(`${name} out`);
  };
  const scoped = (job, next) => context.run(job.tenant, next);
  const outcome = await run(() => nextTurn().then(() => context.getStore()), named("a"), scoped, named("b"));
  expect(outcome).toEqual({ type: "succeeded", output: '"acme"' });
  expect(order).toEqual(["a in", "b in", "b out", "a out"]);
});

test.each([
  ["replaces the output", () => 1, async (_, next) => (await next()) + 1, { type: "succeeded", output: "2" }],
  ["forgives an error", boom, (_, next) => next().catch(() => {}), { type: "succeeded" }],
  ["discards on an error", boom, (job, next) => next().catch(() => job.discard("no")), { type: "discarded" }],
  ["fails a success", () => 1, (_, next) => next().then(boom), failed("boom")],
  ["snoozes before the handler", boom, (job) => job.snooze(5), { type: "snoozed", delayMs: 5 }],
  ["passes a snooze on", (job) => job.snooze(5), async (_, next) => void (await next()), { type: "snoozed" }],
  ["never calls next", () => 1, () => 1, failed("middleware[0] never called next()")],
  [
    "calls next twice",
    () => 1,
    (_, next) =>
      next()
        .then(next)
        .catch(() => {}),
    failed("next() twice"),
  ],
  ["does not wait for an error", boom, (_, next) => void next(), failed("boom")],
  [
    "forgets to return its verdict",
    () => 1,
    (job, next) => next().then(() => void job.snooze(5)),
    failed("did not return"),
  ],
])("a middleware that %s decides the outcome", async (_, handler, middleware, outcome) => {
  expect(await run(handler, middleware)).toMatchObject(outcome);
});

test("an attempt lasts as long as its handler, even if a middleware has given up on it", async () => {
  let isDone = false;
  const handler = () => nextTurn().then(() => (isDone = true));
  expect(await run(handler, (_, next) => Promise.race([next(), boom()]))).toMatchObject(failed("boom"));
  expect(isDone).toBe(true);
});

test("middleware sees what the schemas refuse, and its own output is checked too", async () => {
  const job = defineJob("job", { input: z.number(), output: z.number().max(1) });
  const seen = [];
  const runWith = (input, middleware) =>
    runHandler(
      handle(job, ({ input }) => input),
      { ...assignment, input },
      { middleware: [middleware] },
    );
  await runWith('"text"', watching(seen));
  expect(await runWith("2", watching(seen))).toMatchObject({ invalidOutput: true });
  expect(seen.join()).toMatch(/^threw input.*cleaned up,threw output.*cleaned up$/);
  expect(await runWith("1", (_, next) => next().then(() => 2))).toMatchObject({ invalidOutput: true });
});

test("an interrupted attempt is no failure to middleware, which cannot make it a success", async () => {
  const seen = [];
  const middleware = [(_, next) => next().then(() => "done"), watching(seen)];
  const outcome = await new Promise((ended) => {
    const handler = handle("job", () => new Promise(() => {}));
    new HandlerRun(handler, assignment, { ended }, { middleware }).interrupt({ type: "snoozed", delayMs: 9 });
  });
  expect(outcome).toEqual({ type: "snoozed", delayMs: 9 });
  expect(seen).toEqual(["snoozed", "cleaned up"]);
});

test("a timeout is a failure to middleware, and a job that goes back at shutdown is none", async () => {
  const seen = [];
  const obedient = ({ signal }) => new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)));
  const { dispatcher, worker } = await startScripted({
    handlers: [handle("job", obedient)],
    middleware: [watching(seen)],
  });
  atTestEnd(() => worker.stop({ grace: 0 }));
  await until(() => dispatcher.credits > 0);
  const late = dispatcher.assign("job", { timeoutMs: 5 });
  await until(() => dispatcher.finished(late) && dispatcher.credits > 0);
  const handedBack = dispatcher.assign("job");
  await until(() => worker.running === 1);
  await worker.stop({ grace: 0 });
  expect(dispatcher.finished(handedBack).outcome).toEqual({ type: "returned" });
  expect(seen).toEqual(["threw The job ran past its timeout.", "cleaned up", "stopped", "cleaned up"]);
});

test("middleware that is no list of functions, or cannot reach a child process, is refused", () => {
  const [url, handlers] = ["grpc://127.0.0.1:1", [handle("job", () => {})]];
  expect(() => createWorker({ url, handlers, middleware: [5] })).toThrow("middleware[0] must be a function");
  expect(() => createWorker({ url, module: "jobs.js", middleware: [] })).toThrow('module as "middleware"');
});
