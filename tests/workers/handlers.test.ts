import { once } from "node:events";
import { createServer } from "node:net";
import { createClient } from "@evenkeel/client";
import { limits } from "@evenkeel/core";
import { postgresUrl } from "@evenkeel/test-support";
import { defineJob, handle } from "@evenkeel/worker";
import pg from "pg";
import { beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { gate, startCluster } from "./fixtures/cluster.js";

let cluster: Awaited<ReturnType<typeof startCluster>>;
beforeAll(async () => {
  cluster = await startCluster({ lease: "30s" });
});

/** Runs the functions as jobs that all end in the same turn, so that their results share a frame and a round. */
async function runTogether(context, functions) {
  const { submit, worker, final } = cluster.scope(context);
  const ids = await Promise.all(functions.map((_, index) => submit("job", index, { maxAttempts: 1 })));
  const waiting = [];
  const handler = handle("job", async (job) => {
    await new Promise((go) => waiting.push(go) === functions.length && waiting.map((each) => each()));
    return functions[job.input](job);
  });
  await worker({ handlers: [handler], slots: functions.length });
  return Promise.all(ids.map(final));
}

const failedWith = (message) => ({
  state: "failed",
  errors: [{ kind: "error", message: expect.stringMatching(message) }],
});

test("G8: throwing undefined or a NUL fails that job readably, and leaves its round untouched", async (context) => {
  const statuses = await runTogether(context, [
    () => Promise.reject(undefined),
    () => Promise.reject(new Error("before\0after")),
    () => "a NUL in an output: \0",
  ]);
  expect(statuses).toMatchObject([
    failedWith(/threw undefined/),
    failedWith(/before.+after/),
    { state: "succeeded", attempt: 1, output: "a NUL in an output: \0" },
  ]);
});

test("an output over the limit is left out, and outputs that together pass 4 MiB all arrive", async (context) => {
  const large = "é".repeat(400_000);
  const [tooLarge, ...rest] = await runTogether(context, [
    () => "x".repeat(limits.outputBytes),
    ...Array.from({ length: 7 }, () => () => large),
  ]);
  expect(tooLarge).toMatchObject({
    state: "succeeded",
    output: null,
    reason: { code: "output_omitted", message: expect.stringMatching(/output is over the limit/) },
  });
  expect(rest.map(({ attempt, output }) => attempt === 1 && output === large)).toEqual(Array(7).fill(true));
});

test("a handler that returns what pool.query gave it inserts one row, with a schema or without", async (context) => {
  const { submit, worker, final, store } = cluster.scope(context);
  const pool = new pg.Pool({ connectionString: postgresUrl(), max: 1 });
  context.onTestFinished(() => pool.end());
  await pool.query(`create table "${store.schema}".written (name text)`);
  const insert = (job) => pool.query(`insert into "${store.schema}".written values ($1)`, [job.name]);
  await worker({
    handlers: [handle("plain", insert), handle(defineJob("typed", { output: z.string() }), insert)],
  });
  expect(await final(await submit("plain"))).toMatchObject({
    state: "succeeded",
    reason: null,
    output: { rowCount: 1 },
  });
  expect(await final(await submit("typed"))).toMatchObject({
    ...failedWith(/output/),
    attempt: 1,
    reason: { code: "invalid_output" },
  });
  expect((await pool.query(`select name from "${store.schema}".written order by name`)).rows).toEqual([
    { name: "plain" },
    { name: "typed" },
  ]);
});

test("a fetch whose connection is reset is found by its cause, and its result names the cause", async (context) => {
  const { submit, worker, final, client, tenant } = cluster.scope(context);
  const server = createServer((socket) => socket.once("data", () => socket.resetAndDestroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.onTestFinished(() => void server.close());
  await worker({ handlers: [handle("call", () => fetch(`http://127.0.0.1:${server.address().port}`))] });
  const id = await submit("call", null, { maxAttempts: 1 });
  expect(await final(id)).toMatchObject(failedWith(/^fetch failed$/));
  expect(await client.jobs.count({ tenant, error: "ECONNRESET" })).toBe(1);
  await expect(client.result(id)).rejects.toThrow(/TypeError: fetch failed.*ECONNRESET/);
});

test("a deploy in the middle of a job runs it again with maxAttempts: 1, and not with atMostOnce", async (context) => {
  const { submit, worker, final } = cluster.scope(context);
  const { handlers, run } = gate("charge");
  const old = await worker({ handlers, slots: 2 });
  const [repeatable, single] = [
    await submit("charge", 1, { maxAttempts: 1 }),
    await submit("charge", 2, { atMostOnce: true }),
  ];
  await run(1);
  await old.stop({ grace: 0 });
  const rerun = [];
  await worker({ handlers: [handle("charge", (job) => void rerun.push(job.id))] });
  expect(await final(single)).toMatchObject({
    state: "failed",
    attempt: 1,
    reason: { code: "at_most_once" },
  });
  await final(repeatable);
  expect(rerun).toEqual([repeatable]);
});

test("a store that does not know atMostOnce refuses it", async () => {
  const { store } = cluster;
  const client = createClient({ store: { ...store, submits: { submit: store.submits.submit } } });
  const job = { tenant: "acme", atMostOnce: true };
  await expect(client.submit("a", null, job)).rejects.toMatchObject({ field: "atMostOnce" });
  await expect(client.schedules.set({ ...job, job: "a", key: "k", cron: "@daily" })).rejects.toMatchObject({
    field: "atMostOnce",
  });
  await client.close();
});

test("inputs that together pass 4 MiB all arrive", async (context) => {
  const { submit, worker, final } = cluster.scope(context);
  const ids = await Promise.all(Array.from({ length: 7 }, () => submit("length", "x".repeat(800_000))));
  await worker({ handlers: [handle("length", (job) => job.input.length)], slots: 7 });
  for (const id of ids) expect(await final(id)).toMatchObject({ attempt: 1, output: 800_000 });
});

test("a snooze that is not returned fails the attempt, saying so", async (context) => {
  expect(await runTogether(context, [(job) => void job.snooze("1m")])).toMatchObject([
    failedWith(/did not return/),
  ]);
});

test("a snooze is no failure, an error is retried, and a discard is not", async (context) => {
  const { submit, worker, final } = cluster.scope(context);
  const steps = [
    (job) => job.snooze(10),
    () => Promise.reject(new Error("flaky")),
    (job) => job.discard("gone"),
  ];
  await worker({ handlers: [handle("job", (job) => steps[job.attempt - 1](job))] });
  const status = await final(await submit("job"));
  expect(status).toMatchObject({ state: "failed", attempt: 3, reason: { code: "discarded" } });
  expect(status.errors[0]).toMatchObject({
    attempt: 2,
    message: "flaky",
    stack: expect.stringContaining("flaky"),
  });
});

test("progress shows while a job runs, and a cancel reaches its signal", async (context) => {
  const { client, submit, worker, statusWhen, final } = cluster.scope(context);
  const { run, handlers } = gate("job");
  await worker({ handlers });
  const id = await submit("job");
  const { job } = await run();
  job.progress({ pages: 3 });
  await statusWhen(id, ({ progress }) => progress?.pages === 3);
  await client.cancel(id);
  expect(await final(id)).toMatchObject({ state: "cancelled", attempt: 1, failures: 0 });
  expect(job.signal.reason.code).toBe("cancelled");
});

test("an unknown name waits with no failure, and an input that the worker's schema refuses is retried", async (context) => {
  const { submit, worker, statusWhen, final } = cluster.scope(context);
  await worker({ handlers: [handle(defineJob("strict", { input: z.number() }), () => {})] });
  const unknown = await statusWhen(await submit("newer"), ({ reason }) => reason?.code === "unknown_handler");
  expect(unknown).toMatchObject({ state: "scheduled", failures: 0 });
  const refused = await final(await submit("strict", "text", { maxAttempts: 2 }));
  expect(refused).toMatchObject({ state: "failed", failures: 2 });
  expect(refused.errors[1].message).toMatch(/input does not match its schema/);
});
