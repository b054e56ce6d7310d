import { silentLogger } from "@evenkeel/core/kit";
import { createDispatcher } from "@evenkeel/dispatcher";
import { postgresUrl, until } from "@evenkeel/test-support";
import { createWorker, defineJob, handle } from "@evenkeel/worker";
import pg from "pg";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { startCluster } from "./fixtures/cluster.js";
import stepHandlers from "./fixtures/step-handlers.js";

const known = defineJob("known", { priority: 7, idempotencyKey: "one" });
let cluster: Awaited<ReturnType<typeof startCluster>>;
beforeAll(async () => {
  cluster = await startCluster({ lease: "30s", jobs: [known] });
});

/** A worker that runs `body` as the job "job", beside the usual children. */
async function running(context, body, options = {}) {
  const scope = cluster.scope(context);
  const worker = await scope.worker({ handlers: [...stepHandlers, handle("job", body)], ...options });
  const waiting = (id, key) => scope.statusWhen(id, ({ reason }) => reason?.key === key);
  return { ...scope, running: worker, waiting };
}

test.for([
  ["a cap of 1", { slots: 4, cap: 1 }],
  ["one lock", { slots: 4, options: { lock: "shared" } }],
  ["a single slot", { slots: 1 }],
])("a tree of three levels finishes under %s", async ([, { slots, cap, options }], context) => {
  const { client, submit, tenant } = await running(context, () => {}, { slots });
  if (cap) await client.tenants.set(tenant, { cap });
  expect(await client.result(await submit("tree", { depth: 3, options }, options))).toBe(8);
});

describe("a notification", () => {
  test("is used once and in order, whether it comes before the job, during an attempt or in the wait", async (context) => {
    const { client, submit, waiting } = await running(context, async (job) => {
      await job.step("notify", () => client.notify(job.id, "vote", "during"));
      return [await job.waitFor("vote"), await job.waitFor("vote"), await job.waitFor("vote")];
    });
    const id = await submit("job", null, { delay: "1h" });
    for (const _ of [1, 2]) await client.notify(id, "vote", "before", { idempotencyKey: "k" });
    await client.runNow(id);
    expect((await waiting(id, "vote")).reason.code).toBe("waiting_for_notification");
    await client.notify(id, "vote");
    expect(await client.result(id)).toEqual([
      { payload: "before" },
      { payload: "during" },
      { payload: undefined },
    ]);
    await expect(client.notify(id, "vote")).rejects.toMatchObject({ code: "conflict" });
  });

  test("commits or rolls back with its transaction", async (context) => {
    const { client, submit, waiting } = await running(context, (job) => job.waitFor("paid"));
    const id = await submit("job");
    await waiting(id, "paid");
    const tx = new pg.Client(postgresUrl());
    await tx.connect();
    context.onTestFinished(() => tx.end());
    for (const end of ["rollback", "commit"]) {
      await tx.query("begin");
      await client.notify(id, "paid", end, { tx });
      expect(await client.result(await submit("leaf", end))).toBe(end);
      await tx.query(end);
    }
    expect(await client.result(id)).toEqual({ payload: "commit" });
  });

  test("that comes with the timeout is taken by that wait or by the next, and never by both", async (context) => {
    const body = async (job) => [
      await job.waitFor("go", { timeout: 30 }),
      await job.waitFor("go"),
      await job.waitFor("go", { timeout: 0 }),
    ];
    const { client, submit } = await running(context, body, { slots: 8 });
    const tryAfter = async (ms) => {
      const id = await submit("job");
      await new Promise((resolve) => setTimeout(resolve, ms));
      for (const payload of [1, 2]) await client.notify(id, "go", payload).catch(() => {});
      return (await client.result(id)).flatMap((taken) => taken?.payload ?? []);
    };
    for (const taken of await Promise.all([0, 25, 35, 45, 60, 90].map(tryAfter))) {
      expect([[1], [1, 2]]).toContainEqual(taken);
    }
  });
});

test("a race that is run in a loop loses no notification to the waits that lost", async (context) => {
  const { client, submit, statusWhen } = await running(context, async (job) => {
    for (let round = 1; ; round++) {
      const reply = await Promise.race([
        job.waitFor("reply"),
        job.sleep(`remind ${round}`, round < 3 ? 5 : "1h"),
      ]);
      if (reply) return [round, reply, ...(await Promise.all([job.waitFor("reply"), job.waitFor("reply")]))];
      job.progress(round);
    }
  });
  const id = await submit("job");
  await statusWhen(id, ({ progress, state }) => progress === 2 && state === "scheduled");
  for (const payload of [1, 2, 3]) await client.notify(id, "reply", payload);
  expect(await client.result(id)).toEqual([3, { payload: 1 }, { payload: 2 }, { payload: 3 }]);
});

test.for([[undefined], ["1h"]])(
  "notifications that come between two open waits for one name go to them in order (timeout: %s)",
  async ([timeout], context) => {
    const { client, submit } = await running(context, async (job) => {
      const first = job.waitFor("reply", { timeout });
      const second = job
        .step("notify", async () => {
          await until(async () => (await client.steps(job.id)).steps.length > 0);
          for (const payload of [1, 2]) await client.notify(job.id, "reply", payload);
        })
        .then(() => job.waitFor("reply", { timeout }));
      return Promise.all([first, second]);
    });
    expect(await client.result(await submit("job"))).toEqual([{ payload: 1 }, { payload: 2 }]);
  },
);

test("a wait that is behind another for its name still times out", async (context) => {
  const { client, submit } = await running(context, (job) =>
    Promise.race([job.waitFor("reply"), job.waitFor("reply", { timeout: 20 })]),
  );
  expect(await client.result(await submit("job"))).toBeNull();
});

test("a wait for the time that is left keeps its first deadline, though a rerun works out less than none", async (context) => {
  const { client, submit } = await running(context, async (job) => {
    const leftMs = job.attempt === 1 ? 30 : -5;
    return Promise.all([job.sleep("nap", leftMs), job.waitFor("reply", { timeout: leftMs })]).then(
      () => "over",
    );
  });
  expect(await client.result(await submit("job"))).toBe("over");
});

test("a deploy may rename, remove and reorder steps while a job waits", async (context) => {
  const ran = [];
  const step = (job, name, version) => job.step(name, () => ran.push(`${name} ${version}`) && version);
  const old = await running(context, async (job) => {
    for (const name of ["a", "b", "removed", "old name"]) await step(job, name, 1);
    await job.waitFor("deploy");
  });
  const id = await old.submit("job");
  await old.waiting(id, "deploy");
  await old.running.stop();
  const deployed = async (job) => [
    await step(job, "new name", 2),
    await step(job, "b", 2),
    await job.waitFor("deploy"),
    await step(job, "a", 2),
  ];
  await old.worker({ handlers: [handle("job", deployed)] });
  await old.client.notify(id, "deploy", "done");
  expect(await old.client.result(id)).toEqual([2, 1, { payload: "done" }, 1]);
  expect(ran).toEqual(["a 1", "b 1", "removed 1", "old name 1", "new name 2"]);
});

test("a cancel that comes while the parent is spawning leaves no child", async (context) => {
  const body = async (job) => {
    for (let part = 0; ; part++)
      await job.spawn("endless", Array(5).fill({ job: "leaf", delay: "1h" }), { part });
  };
  const { client, submit, statusWhen, final } = await running(context, body);
  const id = await submit("job");
  await statusWhen(id, ({ children }) => children?.total >= 15);
  await client.cancel(id);
  expect(await final(id)).toMatchObject({ state: "cancelled", failures: 0 });
  const unfinished = () =>
    client.jobs.count({ parent: id, state: ["scheduled", "ready", "blocked", "running"] });
  await until(async () => (await unfinished()) === 0);
  const { children } = await statusWhen(id, ({ children }) => children.cancelled === children.total);
  expect(await client.jobs.count({ parent: id })).toBe(children.total);
});

test("a failed child fails its caller at once, and a retry runs only what had not succeeded", async (context) => {
  const flaky = vi.fn().mockRejectedValueOnce(new RangeError("too far")).mockResolvedValue("fine");
  const first = vi.fn(() => 1);
  const { client, submit, final } = await running(context, async (job) => {
    if (job.input === "child") return flaky();
    await job.step("first", first);
    return job.call("second", "job", "child", { queue: job.queue, maxAttempts: 1 });
  });
  const id = await submit("job");
  const { reason, errors } = await final(id);
  expect([reason.code, errors.length]).toEqual(["child_failed", 1]);
  expect(errors[0].message).toMatch(/^job.call\("second"\): Its child .* failed: RangeError: too far/);
  await client.retry(id);
  expect(await client.result(id)).toBe("fine");
  expect(first).toHaveBeenCalledOnce();
});

test("a spawn over maxBacklog waits for room", async (context) => {
  const { client, submit, tenant } = await running(context, async (job) => {
    for (const part of [1, 2, 3])
      await job.spawn("files", Array(3).fill({ job: "leaf", queue: job.queue }), { part });
    return (await job.join("files")).succeeded;
  });
  await client.tenants.set(tenant, { maxBacklog: 5 });
  expect(await client.result(await submit("job"))).toBe(9);
});

test("the dispatcher's definitions apply to children that are spawned by name", async (context) => {
  const { client, submit, final } = await running(context, (job) =>
    job.spawn("a", [{ job: "known", ...job.input }]),
  );
  expect((await final(await submit("job", {}))).errors[0].message).toContain(
    "A child cannot have idempotencyKey",
  );
  const id = await submit("job", { idempotencyKey: null });
  await client.result(id);
  expect((await client.jobs.list({ parent: id })).jobs).toMatchObject([{ priority: 7 }]);
});

const wrapped = (cause) => Promise.reject(new Error("The import broke.", { cause }));

test.for([
  [(job) => job.step("b", () => new Map()), 'job.step("b"): value is an instance of Map'],
  [(job) => job.step("a", () => 2).catch(wrapped), "The import broke."],
  [(job) => job.call("deeper", "job", null, { queue: job.queue }), "16 levels"],
])(
  "what can never succeed is not retried, and loses no stored step: %#",
  async ([misuse, words], context) => {
    const { client, submit, final, tenant } = await running(context, (job) =>
      job.step("a", () => 1).then(() => misuse(job)),
    );
    const id = await submit("job");
    expect(await final(id)).toMatchObject({ state: "failed", failures: 1 });
    const { jobs } = await client.jobs.list({ tenant, order: "newest", limit: 1 });
    expect(jobs).toMatchObject([
      { reason: { code: "invalid_step" }, errors: [{ message: expect.stringContaining(words) }] },
    ]);
    expect((await client.steps(id)).steps[0]).toMatchObject({ name: "a", value: 1 });
  },
);

test("on a store without steps, a step fails with the cause and other jobs run", async (context) => {
  const { submit, final, queue, client } = cluster.scope(context);
  const dispatcher = createDispatcher({
    store: { ...cluster.store, steps: undefined },
    logger: silentLogger,
  });
  const handlers = [...stepHandlers, handle("job", (job) => job.step("a", () => 1))];
  const worker = createWorker({ dispatcher, handlers, queues: [queue], logger: silentLogger });
  context.onTestFinished(() => worker.stop().then(dispatcher.stop));
  await dispatcher.start();
  await worker.start();
  expect((await final(await submit("job", null, { maxAttempts: 1 }))).errors[0].message).toBe(
    'job.step("a"): The dispatcher or its store has no steps, children or waits. Upgrade it.',
  );
  expect(await client.result(await submit("leaf", 1))).toBe(1);
});
