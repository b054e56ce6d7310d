import { EvenkeelError } from "@evenkeel/core";
import { silentLogger } from "@evenkeel/core/kit";
import { createDispatcher } from "@evenkeel/dispatcher";
import { until } from "@evenkeel/test-support";
import { handle } from "@evenkeel/worker";
import { beforeAll, expect, test, vi } from "vitest";
import { gate, startCluster } from "./fixtures/cluster.js";
import stepHandlers from "./fixtures/step-handlers.js";

vi.setConfig({ testTimeout: 120_000 });

const module = new URL("./fixtures/step-handlers.ts", import.meta.url);
const lease = 6_000;
let cluster: Awaited<ReturnType<typeof startCluster>>;
beforeAll(async () => {
  cluster = await startCluster({ lease });
});

/** A second replica, whose store's `put` goes through `around`. */
async function replica({ onTestFinished }, around = (put, _step) => put()) {
  const { steps } = cluster.store;
  const put = (attempt, step) => around(() => steps.put(attempt, step), step);
  const dispatcher = createDispatcher({
    store: { ...cluster.store, steps: { ...steps, put } },
    lease,
    logger: silentLogger,
  });
  onTestFinished(() => dispatcher.stop());
  return { dispatcher, port: (await dispatcher.listen({ port: 0 })).port };
}

test.for([
  ["in one process", "none"],
  ["in one process", "process"],
  ["over gRPC", "none"],
  ["over gRPC", "process"],
])("%s with isolation %s, an import goes through every kind of step", async ([route, isolation], context) => {
  const { client, submit, worker, statusWhen, events } = cluster.scope(context);
  const { dispatcher, port } = await replica(context);
  await worker({ module, isolation, ...(route === "over gRPC" ? { port } : { url: undefined, dispatcher }) });
  const endsOf = await events();
  const id = await submit("import", null, { maxAttempts: 1 });
  await statusWhen(id, ({ reason }) => reason?.key === "review");
  await client.notify(id, "review", { approved: true });
  const { token, ...output } = await client.result(id);
  expect(output).toEqual({
    counts: { total: 5, succeeded: 4, failed: 1, cancelled: 0 },
    index: [10, 11, 20, 21, null],
    review: { payload: { approved: true } },
  });
  expect(new Set((await client.logs(id)).lines.map(({ message }) => message))).toEqual(new Set([token]));
  expect(new Set((await endsOf(id)).map(({ outcome }) => outcome))).toEqual(
    new Set(["waiting", "succeeded"]),
  );
});

test("a parent that is killed between two parts has each child once", async (context) => {
  const { client, submit, worker } = cluster.scope(context);
  await worker({ module });
  const id = await submit("die between parts");
  expect(await client.result(id)).toEqual([0, 1, 2, 3, 4, 5]);
  expect(await client.status(id)).toMatchObject({ failures: 1, children: { total: 6 } });
});

test("a parent that is killed between a spawn's commit and its answer has each child once", async (context) => {
  const { client, submit, worker, workerProcess } = cluster.scope(context);
  const { port } = await replica(context, async (put, { part }) => {
    const answer = await put();
    if (part !== "0") return answer;
    await doomed.kill("SIGKILL");
    // On the next attempt, the handler does not kill its own process.
    await worker({ handlers: stepHandlers });
    return new Promise(() => {});
  });
  const doomed = await workerProcess({ port, module: module.href });
  const id = await submit("die between parts");
  expect(await client.result(id)).toEqual([0, 1, 2, 3, 4, 5]);
  expect((await client.status(id)).errors).toMatchObject([{ kind: "lost" }]);
});

test("steps whose answers are lost go again, to another replica too, and none runs twice", async (context) => {
  const { client, submit, worker, balancer } = cluster.scope(context);
  const failures = ["unavailable", "outcome_unknown"];
  const first = await replica(context, async (put, { kind }) => {
    const answer = await put();
    if (failures.length > 0) throw new EvenkeelError(failures.shift(), "The database is away.");
    if (kind !== "spawn") return answer;
    void first.dispatcher.stop();
    return new Promise(() => {});
  });
  const run = vi.fn(() => "once");
  const parent = handle("parent", async (job) => {
    await job.step("a", run);
    await job.spawn("files", () => Array(3).fill({ job: "leaf", input: run(), queue: job.queue }));
    return job.join("files");
  });
  await worker({ handlers: [...stepHandlers, parent], port: await balancer([first.port, cluster.port]) });
  const id = await submit("parent", null, { maxAttempts: 1 });
  expect(await client.result(id)).toEqual({ total: 3, succeeded: 3, failed: 0, cancelled: 0 });
  expect(run).toHaveBeenCalledTimes(2);
});

test.for([
  ["its lease", {}, "lease_lost"],
  ["its timeout and then its lease", { timeout: 800 }, "timeout"],
])(
  "a job that runs out of %s while a step waits to be stored is not stuck",
  async ([, options, code], context) => {
    const { submit, worker, proxy } = (await startCluster({ lease })).scope(context);
    const link = await proxy();
    const thrown = [];
    const handler = handle("job", (job) =>
      job.step("a", () => void link.drop()).catch((error) => thrown.push(error)),
    );
    const onStuck = vi.fn();
    await worker({ handlers: [handler], port: link.port, onStuck });
    await submit("job", null, options);
    await until(() => thrown.length > 0);
    expect(thrown).toMatchObject([{ code }]);
    expect(onStuck).not.toHaveBeenCalled();
  },
);

test("G8: on a slow link, large steps cost no lease in either direction, and a small one passes them", async (context) => {
  const { client, submit, worker, proxy, final, statusWhen, tenant } = cluster.scope(context);
  const link = await proxy();
  link.throttle(1_000_000);
  // With an odd length before them, some of the pairs lie across the end of a piece.
  const bulk = `x${"😀".repeat(225_000)}`;
  const healthy = gate("healthy");
  const handlers = [
    ...healthy.handlers,
    handle("small", (job) => job.step("a", () => 1)),
    handle("bulky", async (job) => {
      const values = await Promise.all([1, 2, 3, 4, 5].map((n) => job.step(`step ${n}`, () => bulk)));
      await job.waitFor("go on");
      return values.every((value) => value === bulk);
    }),
  ];
  const logger = { ...silentLogger, warn: vi.fn() };
  await worker({ handlers, port: link.port, slots: 3, logger });
  const beside = await submit("healthy");
  const id = await submit("bulky", null, { maxAttempts: 1 });
  await statusWhen(id, ({ state }) => state === "running");
  expect(await client.result(await submit("small", null, { tenant: `${tenant} beside` }))).toBe(1);
  expect((await client.status(id)).state).toBe("running");
  while ((await client.status(id)).state === "running")
    await new Promise((resolve) => setTimeout(resolve, 100));
  await client.notify(id, "go on");
  expect(await client.result(id)).toBe(true);
  (await healthy.run()).finish();
  expect(await final(beside)).toMatchObject({ state: "succeeded", attempt: 1 });
  expect(logger.warn.mock.calls).toEqual([]);
});

test("a spawn of 20 MB crosses gRPC, and its results come back whole and in order", async (context) => {
  const { client, submit, worker } = cluster.scope(context);
  const inputOf = (index) => `${index} "${"x".repeat(200_000)}`;
  const parent = handle("parent", async (job) => {
    const children = () =>
      Array.from({ length: 100 }, (_, index) => ({ job: "leaf", input: inputOf(index), delay: "1h" }));
    await job.spawn("files", children);
    let count = 0;
    for await (const { input, runAt } of job.results("files"))
      if (input === inputOf(count) && runAt > job.now()) count++;
    return count;
  });
  await worker({ handlers: [parent] });
  expect(await client.result(await submit("parent", null, { maxAttempts: 1 }))).toBe(100);
});
