import { once } from "node:events";
import { spawnTs } from "@evenkeel/test-support";
import { handle, type Job } from "@evenkeel/worker";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createTestQueue, type TestQueue } from "./test-queue.js";

// One queue serves most tests, each with a tenant and a handler's body of its own.
let queue: TestQueue;
let client: TestQueue["client"];
let body: (job: Job) => unknown;
beforeAll(async () => {
  queue = await createTestQueue({
    handlers: [handle("job", (job) => body(job))],
    now: "2020-01-01T00:00:00Z",
  });
  client = queue.client;
});
afterAll(() => queue.close());

const submit = async (input, options) => (await client.submit("job", input, options)).id;
const stateOf = async (id) => (await client.status(id)).state;
const aborted = async ({ signal }) => {
  if (!signal.aborted) await once(signal, "abort");
  throw signal.reason;
};

test("nothing runs before drain, which runs every queue and size, and what handlers submit", async () => {
  const ran = [];
  body = async ({ input, tenant }) => {
    ran.push(input);
    if (input === "parent") await submit("child", { tenant, queue: "new", size: "lg" });
  };
  const id = await submit("parent", { tenant: "a", queue: "mail" });
  expect(await stateOf(id)).toBe("ready");
  await queue.drain();
  expect(ran).toEqual(["parent", "child"]);
  expect(await client.jobs.count({ tenant: "a", state: "succeeded" })).toBe(2);
  expect(queue.now()).toEqual(new Date("2020-01-01T00:00:00Z"));
});

test("a submit with the application's transaction stays in the test queue, and sends that transaction nothing", async () => {
  const sent = [];
  const tx = { query: async (text) => void sent.push(text) };
  body = () => {};
  await submit(1, { tenant: "in-tx", tx });
  await client.submitMany([{ job: "job", tenant: "in-tx" }], { tx });
  await queue.drain();
  expect(await client.jobs.count({ tenant: "in-tx", state: "succeeded" })).toBe(2);
  expect(sent).toEqual([]);
});

test("a job that runs at most once is not retried", async () => {
  body = () => Promise.reject(new Error("declined"));
  const id = await submit(1, { tenant: "once", atMostOnce: true, backoff: { initial: 0 } });
  await queue.drain();
  expect(await client.status(id)).toMatchObject({
    state: "failed",
    attempt: 1,
    reason: { code: "at_most_once" },
  });
});

test("jobs run in the scheduler's order, and drain leaves those that cannot run", async () => {
  const ran = [];
  body = ({ tenant, input }) => void ran.push(`${tenant}${input}`);
  await client.tenants.set("paused", { paused: true });
  const held = await submit(0, { tenant: "paused" });
  for (const n of [1, 2, 3, 4]) await submit(n, { tenant: "big" });
  await submit(1, { tenant: "small" });
  await queue.drain();
  expect(ran).toEqual(["big1", "small1", "big2", "big3", "big4"]);
  expect((await client.status(held)).reason.code).toBe("tenant_paused");
});

test("drain leaves the jobs of a paused type, and runs them after its resume", async () => {
  body = () => {};
  const id = await submit(null, { tenant: "b" });
  const { name } = await client.status(id);
  await client.jobTypes.pause(name);
  await queue.drain();
  expect(await stateOf(id)).toBe("blocked");
  await client.jobTypes.resume(name);
  await queue.drain();
  expect(await stateOf(id)).toBe("succeeded");
});

test("usage has what the jobs cost, on the day of the queue's clock", async () => {
  body = () => {};
  const id = await submit(null, { tenant: "billed" });
  await queue.drain();
  await queue.advance("2d");
  const { costMs, finishedAt } = await client.status(id);
  const query = { from: finishedAt, tenant: "billed" };
  const day = finishedAt.toISOString().slice(0, 10);
  expect((await client.usage({ ...query, by: ["day"] })).rows).toMatchObject([{ day, succeeded: 1, costMs }]);
  expect((await client.history(query)).totals).toMatchObject([{ finished: 1 }]);
});

test("a delay ends to the millisecond, and a finished job outlasts retention", async () => {
  body = () => {};
  const id = await submit(null, { tenant: "b", delay: "1h" });
  await queue.advance(3_599_999);
  expect(await stateOf(id)).toBe("scheduled");
  await queue.advance(1);
  expect(await stateOf(id)).toBe("succeeded");
  await queue.advance("400d");
  expect(await stateOf(id)).toBe("succeeded");
});

test("drain stops at a failure, and advance runs every retry, with no lease lost and no timeout", async () => {
  body = () => Promise.reject(new Error("down"));
  const id = await submit(null, { tenant: "c", maxAttempts: 4, timeout: "30s", backoff: { initial: "10m" } });
  await queue.drain();
  expect(await client.status(id)).toMatchObject({ state: "scheduled", failures: 1 });
  await queue.advance("1d");
  const { state, errors } = await client.status(id);
  expect([state, ...errors.map(({ kind }) => kind)]).toEqual(["failed", "error", "error", "error", "error"]);
});

test("advance fires ticks, delays, snoozes and rate limits in order, each at its own time", async () => {
  await queue.advance(3_600_000 - (queue.now().getTime() % 3_600_000));
  const startMs = queue.now().getTime();
  const ran = [];
  body = (job) => {
    ran.push(`${job.input} ${(queue.now() - startMs) / 60_000}`);
    if (job.input === "snoozer" && job.attempt === 1) return job.snooze("16m");
  };
  const schedule = { tenant: "d", key: "k", job: "job", input: "tick", queue: "ticks", cron: "*/20 * * * *" };
  await client.schedules.set(schedule);
  await submit("snoozer", { tenant: "d", delay: "25m" });
  await client.tenants.set("slow", { rate: { limit: 1, per: "30m" } });
  for (const _ of [1, 2]) await submit("rated", { tenant: "slow" });
  await queue.advance("1h");
  await client.schedules.delete("d", "k");
  expect(ran).toEqual(["rated 0", "tick 20", "snoozer 25", "rated 30", "tick 40", "snoozer 41", "tick 60"]);
});

test("the clock waits for a running job", async () => {
  const startMs = queue.now().getTime();
  const gate = new EventTarget();
  body = async () => {
    gate.dispatchEvent(new Event("started"));
    await once(gate, "open");
  };
  const id = await submit(null, { tenant: "e", timeout: "1m" });
  const draining = queue.drain();
  await once(gate, "started");
  const advancing = queue.advance("2h");
  expect(await stateOf(id)).toBe("running");
  gate.dispatchEvent(new Event("open"));
  await Promise.all([draining, advancing]);
  expect(await client.status(id)).toMatchObject({
    state: "succeeded",
    attempt: 1,
    finishedAt: new Date(startMs),
  });
  expect(queue.now() - startMs).toBe(7_200_000);
});

test("a cancel and a timeout in real time reach a running handler", async () => {
  body = async (job) => {
    if (job.input === "cancel") await client.cancel(job.id);
    await aborted(job);
  };
  const cancelled = await submit("cancel", { tenant: "f" });
  const late = await submit("wait", { tenant: "f", timeout: "50ms", maxAttempts: 1 });
  await queue.drain();
  expect(await stateOf(cancelled)).toBe("cancelled");
  expect(await client.status(late)).toMatchObject({ state: "failed", errors: [{ kind: "timeout" }] });
});

test("a handler that calls drain fails, instead of waiting for itself", async () => {
  body = () => queue.drain();
  const id = await submit(null, { tenant: "g", maxAttempts: 1 });
  await queue.drain();
  expect((await client.status(id)).errors[0].message).toMatch(/handler cannot call drain/);
});

test("a second queue starts empty at the real time, and with two slots a job can wait for another", async () => {
  const other = await createTestQueue({
    slots: 2,
    handlers: [
      handle("inner", () => 21),
      handle("outer", async () => {
        const { id } = await other.client.submit("inner", null, { tenant: "a", queue: "elsewhere" });
        return 2 * (await other.client.result(id));
      }),
    ],
  });
  try {
    expect(await other.client.jobs.count()).toBe(0);
    const { id } = await other.client.submit("outer", null, { tenant: "a", runAt: new Date() });
    await other.drain();
    expect((await other.client.status(id)).output).toBe(42);
  } finally {
    await other.close();
  }
});

test("close stops a running job and the advance, and lets the process exit", async () => {
  const child = spawnTs(new URL("./fixtures/close-and-exit.ts", import.meta.url));
  expect(await child.exited).toMatchObject({ code: 0 });
  expect(child.stdoutText).toBe("The test queue is closed.\nstopped by shutdown\n");
});

test("bad options and durations are refused by name", async () => {
  await expect(createTestQueue({ handler: [] })).rejects.toThrow(/did you mean "handlers"/i);
  await expect(createTestQueue({ handlers: [() => {}] })).rejects.toMatchObject({ field: "handlers[0]" });
  await expect(queue.advance("60")).rejects.toMatchObject({ field: "duration" });
  await expect(queue.advance(-1)).rejects.toMatchObject({ field: "duration" });
});

test("the events of a later queue are numbered from 1, as the first one's are", async () => {
  const later = await createTestQueue({ handlers: [handle("job", () => {})] });
  try {
    await later.client.submit("job", null, { tenant: "acme" });
    await later.drain();
    const { value } = await later.client.events({ after: "0" })[Symbol.asyncIterator]().next();
    expect(value.id).toBe("1");
  } finally {
    await later.close();
  }
});

test("with preemptAfter, a preemptible job gives way to a job that another tenant submits meanwhile", async () => {
  const ran = [];
  const options = { queue: "imports", preemptible: true };
  const handler = handle("job", async (job) => {
    ran.push(job.tenant);
    if (ran.length > 1) return;
    await own.client.submit("job", null, { ...options, tenant: "newcomer" });
    await aborted(job);
  });
  const own = await createTestQueue({ handlers: [handler], preemptAfter: 50 });
  try {
    const { id } = await own.client.submit("job", null, { ...options, tenant: "hog" });
    await own.drain();
    expect(ran).toEqual(["hog", "newcomer", "hog"]);
    expect(await own.client.status(id)).toMatchObject({ state: "succeeded", attempt: 2, failures: 0 });
  } finally {
    await own.close();
  }
});
