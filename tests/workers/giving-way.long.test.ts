import { setTimeout as sleep } from "node:timers/promises";
import { silentLogger } from "@evenkeel/core/kit";
import { createDispatcher } from "@evenkeel/dispatcher";
import { openStore, uniqueName, until } from "@evenkeel/test-support";
import { handle } from "@evenkeel/worker";
import { beforeAll, describe, test } from "vitest";
import { gate, startCluster } from "./fixtures/cluster.js";
import handlers from "./fixtures/long-jobs.js";

const module = new URL("./fixtures/long-jobs.ts", import.meta.url);
const [quick] = handlers;
const preemptAfter = 300;
const once = { preemptible: true, maxAttempts: 1 };

let cluster: Awaited<ReturnType<typeof startCluster>>;
beforeAll(async () => {
  cluster = await startCluster({ lease: "30s", preemptAfter });
});

const newcomer = () => ({ tenant: uniqueName("newcomer") });

describe.concurrent("a preemptible job", () => {
  const inProcess = { handlers };
  const isolated = { module, isolation: "process", killAfter: 300 };

  test.for([
    ["throws the reason", "without", inProcess],
    ["throws something else", "without", inProcess],
    ["throws something else", "with", isolated],
    ["exits", "with", isolated],
    ["ignores it", "with", isolated],
  ])("G5: one that %s gives way with no failure, %s isolation", async ([reaction, , options], context) => {
    const { submit, worker, final, statusWhen, events } = cluster.scope(context);
    const endsOf = await events();
    await worker({ ...options, slots: 1 });
    const id = await submit("long", reaction, once);
    await statusWhen(id, ({ progress }) => progress === "started");

    const served = await final(await submit("quick", null, newcomer()));
    context.expect(served.startedAt - served.createdAt).toBeGreaterThanOrEqual(preemptAfter - 1);
    context
      .expect(await final(id))
      .toMatchObject({ state: "succeeded", attempt: 2, failures: 0, errors: [] });
    context.expect(await endsOf(id)).toMatchObject([{ outcome: "preempted" }, { outcome: "succeeded" }]);
  });

  test.for([
    ["without", inProcess],
    ["with", { ...isolated, killAfter: "10s" }],
  ])("one that finishes anyway succeeds, %s isolation", async ([, options], context) => {
    const { submit, worker, final, statusWhen } = cluster.scope(context);
    await worker({ ...options, slots: 1 });
    const id = await submit("long", "finishes anyway", once);
    await statusWhen(id, ({ progress }) => progress === "started");
    await final(await submit("quick", null, newcomer()));
    context.expect(await final(id)).toMatchObject({ state: "succeeded", attempt: 1, output: "preempted" });
  });

  test("middleware sees no failure", async (context) => {
    const { submit, worker, final, statusWhen } = cluster.scope(context);
    const caught = [];
    const middleware = [(_job, next) => next().catch((error) => caught.push(error))];
    await worker({ handlers, middleware, slots: 1 });
    const id = await submit("long", "throws something else", once);
    await statusWhen(id, ({ progress }) => progress === "started");
    await submit("quick", null, newcomer());
    context.expect(await final(id)).toMatchObject({ state: "succeeded", output: "again" });
    context.expect(caught).toEqual([]);
  });

  test("one that ignores its signal in the worker's process is not stuck, and still meets its timeout", async (context) => {
    const { submit, worker, final } = cluster.scope(context);
    const stuck = [];
    let signal: AbortSignal | undefined;
    const deaf = handle("deaf", (job) => {
      signal = job.signal;
      return sleep(5_000);
    });
    await worker({ handlers: [deaf, quick], slots: 1, killAfter: 50, onStuck: (job) => stuck.push(job) });
    const id = await submit("deaf", null, { ...once, timeout: 4_500 });
    await until(() => signal);
    await submit("quick", null, newcomer());
    context.expect(await final(id)).toMatchObject({ state: "failed", errors: [{ kind: "timeout" }] });
    context.expect([signal.reason.code, stuck]).toEqual(["preempted", []]);
  });

  test("it is offered again after its worker has reconnected", async (context) => {
    const { submit, worker, final, proxy } = cluster.scope(context);
    const link = await proxy();
    const long = gate("long");
    await worker({ handlers: [...long.handlers, quick], slots: 1, port: link.port });
    await submit("long", null, once);
    const { job } = await long.run();
    await sleep(preemptAfter);
    link.cut();
    link.heal();
    await final(await submit("quick", null, newcomer()));
    context.expect(job.signal.reason.code).toBe("preempted");
  });
});

test("with two replicas, as many give way as there are jobs for their slots, on whichever worker is furthest over", async (context) => {
  const { store, port, scope } = await startCluster({ lease: "30s", preemptAfter });
  const { submit, worker } = scope(context);
  const replica = createDispatcher({
    store: await openStore({ schema: store.schema }),
    preemptAfter,
    logger: silentLogger,
  });
  context.onTestFinished(() => replica.stop());
  const other = await replica.listen({ port: 0 });
  const [modest, hog, waiter] = [gate("long"), gate("long"), gate("waiter")];
  await worker({ handlers: [...modest.handlers, ...waiter.handlers], slots: 2, port });
  for (const index of [0, 1]) await submit("long", index, { ...once, tenant: "modest" });
  await modest.run(1);
  await worker({ handlers: [...hog.handlers, ...waiter.handlers], slots: 7, port: other.port });
  for (let index = 0; index < 7; index++) await submit("long", index, { ...once, tenant: "hog" });
  await hog.run(6);

  for (const index of [0, 1]) await submit("waiter", index, { tenant: "newcomer" });
  await waiter.run(1);
  await sleep(4 * preemptAfter);
  const stopped = ({ runs }) => runs.filter(({ abortedAt }) => abortedAt).length;
  context.expect([modest, hog, waiter].map(stopped)).toEqual([0, 2, 0]);
});

test("with preemptAfter: false nothing gives way", async (context) => {
  const { scope, store } = await startCluster({ lease: "30s", preemptAfter: false });
  const { submit, worker, client } = scope(context);
  const long = gate("long");
  await worker({ handlers: [...long.handlers, quick], slots: 1 });
  await submit("long", null, once);
  const { job } = await long.run();
  const id = await submit("quick", null, newcomer());
  await store.advanceClock(10_000);
  await sleep(1_500);
  context.expect([job.signal.aborted, (await client.status(id)).state]).toEqual([false, "ready"]);
});
