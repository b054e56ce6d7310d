import { createClient, defineJob, EvenkeelError } from "@evenkeel/client";
import { atTestEnd, openStore, postgresUrl, spawnTs } from "@evenkeel/test-support";
import pg from "pg";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { errorOf, intake, openClient, openRoute, openService, routes, serve, take, work } from "./routes.js";

const tenant = "acme";
const render = defineJob("render", {
  input: z.object({ id: z.string().trim(), pages: z.number().default(1) }),
  size: "md",
  maxAttempts: 1,
  idempotencyKey: (input) => input.id,
  lock: { key: (input) => `pages:${input.pages}`, mode: "mutex" },
});

describe.each(routes)("a client with a %s", (route) => {
  it("stores the input as sent, derives keys from it as parsed, and lets options override defaults", async () => {
    const { client, store } = await openRoute(route);
    const input = { id: " r1 ", extra: true };
    const submitted = client.submit(render, input, { tenant, priority: 3, size: undefined });
    input.extra = false;
    const { id } = await submitted;
    expect(await client.status(id)).toMatchObject({ size: "md", priority: 3, maxAttempts: 1 });
    expect((await client.status(id)).input).toEqual({ id: " r1 ", extra: true });

    const [again, second, named] = await client.submitMany([
      { job: render, input: { id: "r1" }, tenant },
      { job: render, input: { id: "r2" }, tenant, priority: 9 },
      { job: "by name", tenant, size: "lg" },
    ]);
    expect(again).toEqual({ id, outcome: "duplicate" });
    expect((await work(store)).map(({ jobId }) => jobId).sort()).toEqual([id, named.id].sort());
    expect((await client.status(second.id)).reason).toMatchObject({ code: "lock_held", key: "pages:1" });

    const later = defineJob("later", { delay: "1h" });
    const runAt = new Date("2999-01-01T00:00:00Z");
    expect((await client.status((await client.submit(later, null, { tenant, runAt })).id)).runAt).toEqual(
      runAt,
    );
  });

  it("refuses bad input by its path, never shows the value, and stores nothing", async () => {
    const { client } = await openRoute(route);
    const cycle = { secret: "hunter2" };
    cycle.self = cycle;
    const good = { job: render, input: { id: "a" }, tenant };
    const calls = {
      "input.id": () => client.submit(render, { id: ["hunter2"] }, { tenant }),
      "input.self": () => client.submit("x", cycle, { tenant }),
      "input.n[0]": () => client.submit("x", { n: [1n] }, { tenant }),
      "jobs[1].input.id": () => client.submitMany([good, { ...good, input: {} }]),
      "jobs[1].size": () => client.submitMany([good, { ...good, size: "xl" }]),
      "jobs[0].tx": () => client.submitMany([{ ...good, tx: {} }]),
      tenant: () => client.submit("x", 1),
      dealy: () => client.submit("x", 1, { tenant, dealy: "1s" }),
      job: () => client.submit(undefined, 1, { tenant }),
      tx: () => client.submit("x", 1, { tenant, tx: "begin" }),
      timeout: () => client.result("id", { timeout: "60" }),
      jobid: () => client.events({ jobid: "id" }).next(),
      "input.pages": () =>
        client.schedules.set({ ...good, input: { id: "a", pages: "2" }, key: "k", cron: "0 0 * * *" }),
    };
    for (const [field, call] of Object.entries(calls)) {
      const error = await errorOf(call());
      expect(error).toBeInstanceOf(EvenkeelError);
      expect(error).toMatchObject({ code: "invalid_input", field });
      expect(error.message).not.toContain("hunter2");
    }
    expect(await client.jobs.count()).toBe(0);
  });

  it("gives a job's output as its result, or says how the job ended", async () => {
    const { client, store } = await openRoute(route);
    const submit = async () => (await client.submit("x", null, { tenant, maxAttempts: 1 })).id;
    const output = client.result(await submit());
    await work(store, { type: "succeeded", output: '{"url":"u"}' });
    expect(await output).toEqual({ url: "u" });

    const failed = errorOf(client.result(await submit()));
    await work(store, { type: "failed", kind: "error", name: "RangeError", message: "too long" });
    expect(await failed).toMatchObject({
      code: "job_failed",
      message: expect.stringContaining("RangeError: too long"),
      cause: { attempt: 1 },
    });

    const id = await submit();
    expect((await errorOf(client.result(id, { timeout: 30 }))).code).toBe("timeout");
    expect(await errorOf(client.result(id, { signal: AbortSignal.abort("enough") }))).toBe("enough");
    const cancelled = errorOf(client.result(id));
    await client.cancel(id);
    expect((await cancelled).code).toBe("job_cancelled");
    expect((await errorOf(client.result("nothing"))).code).toBe("not_found");
  });

  it("gives a schedule the definition's defaults, but not its idempotency key", async () => {
    const { client } = await openRoute(route);
    const set = await client.schedules.set({
      tenant,
      key: "k",
      job: render,
      input: { id: "a" },
      cron: "0 0 * * *",
    });
    expect(set).toMatchObject({ name: "render", size: "md", input: { id: "a" }, lock: { key: "pages:1" } });
    expect(set).not.toHaveProperty("idempotencyKey");
  });

  it("carries the caller's trace, less baggage that is over the limit", async () => {
    const { options, store } = await openRoute(route);
    const traces = [
      { traceparent: "a", baggage: "b=1" },
      { traceparent: "c", baggage: "b".repeat(9_000) },
      {},
    ];
    const client = openClient({ ...options, tracing: { inject: () => traces.shift() } });
    for (const _ of [1, 2, 3]) await client.submit("x", null, { tenant });
    expect((await work(store)).map(({ trace }) => trace)).toEqual([
      { traceparent: "a", baggage: "b=1" },
      { traceparent: "c" },
      undefined,
    ]);
  });

  it("at close finishes its submits, ends its streams and waits, and refuses more", async () => {
    const { client, store } = await openRoute(route);
    const { id } = await client.submit("x", null, { tenant });
    const waiting = errorOf(client.result(id));
    const events = take(client.events(), 1);
    const late = client.submit("x", null, { tenant });
    await client.close();
    expect((await late).outcome).toBe("created");
    expect(await events).toEqual([]);
    expect(await waiting).toMatchObject({ code: "unavailable", message: "The client is closed." });
    expect((await errorOf(client.status(id))).code).toBe("unavailable");
    expect(await store.jobs.count({})).toBe(2);
  });

  it("lets its process exit once it is closed", async () => {
    const { options, store } = await openRoute(route);
    const settings = { url: options.url, connectionString: postgresUrl(), schema: store.schema };
    const child = spawnTs(new URL("./fixtures/close-and-exit.ts", import.meta.url), [
      JSON.stringify(settings),
    ]);
    expect(await new Promise((resolve) => child.on("exit", resolve))).toBe(0);
    expect(await store.jobs.count({})).toBe(1);
  });
});

it("a submit with tx commits and rolls back with the caller, and cannot cross gRPC", async () => {
  const { client, store } = await openRoute("store");
  const tx = new pg.Client({ connectionString: postgresUrl() });
  await tx.connect();
  atTestEnd(() => tx.end());
  await tx.query("begin");
  await client.submitMany([{ job: "x", tenant }], { tx });
  await tx.query("rollback");
  await tx.query("begin");
  const { id } = await client.submit("x", null, { tenant, tx });
  expect(await client.jobs.count()).toBe(0);
  await tx.query("commit");
  expect((await client.jobs.list()).jobs).toMatchObject([{ id }]);

  const remote = openClient({ url: (await serve(openService(store))).url });
  expect(await errorOf(remote.submit("x", null, { tenant, tx }))).toMatchObject({
    code: "invalid_input",
    field: "tx",
  });
});

it("a stream misses nothing that its client causes right after the call, however slowly it opens", async () => {
  const store = await openStore();
  const service = openService(store);
  const slowly = (options) =>
    new Promise((resolve) => setTimeout(resolve, 300)).then(() => service.events(options));
  const client = openClient({ service: { ...service, events: slowly } });
  const events = client.events();
  const { id } = await client.submit("x", null, { tenant });
  await intake(store);
  await events.ready;
  await client.cancel(id);
  expect(await take(events, 1)).toMatchObject([{ jobId: id, seq: 1 }]);
});

it("workers and dispatchers are listed apart", async () => {
  const { client, store } = await openRoute("url");
  const process = { host: "box", pid: 1, size: null, queues: [], slots: 0 };
  await store.processes.beat(
    [
      { ...process, id: "d", kind: "dispatcher" },
      { ...process, id: "w", kind: "worker", size: "sm" },
    ],
    60_000,
  );
  expect(await client.workers.list()).toMatchObject([{ id: "w", size: "sm" }]);
  expect(await client.dispatchers.list()).toMatchObject([{ id: "d", size: null }]);
});

it.each([
  [{}, /exactly one of url, store and service/],
  [{ url: "grpc://127.0.0.1:1", store: {} }, /url and store/],
  [{ store: {} }, /store must be/],
  [{ store: {}, token: "t" }, /only with url/],
  [{ url: "http://127.0.0.1:1" }, /web server/],
  [{ url: "grpc://127.0.0.1:1", tokn: "t" }, /Did you mean "token"/],
  [{ url: "grpc://127.0.0.1:1", retryFor: "5" }, /retryFor/],
])("the options %j are refused at once", (options, message) => {
  expect(() => createClient(options)).toThrow(
    expect.objectContaining({ code: "invalid_config", message: expect.stringMatching(message) }),
  );
});
