import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { uniqueName, until } from "@evenkeel/test-support";
import { handle } from "@evenkeel/worker";
import { beforeAll, describe, test } from "vitest";
import { startCluster } from "./fixtures/cluster.js";
import handlers from "./fixtures/long-jobs.js";

const module = new URL("./fixtures/long-jobs.ts", import.meta.url);
const [quick] = handlers;
const preemptAfter = 500;
/** For a request to reach its handler on a busy machine. Nothing tells a handler that it has come. */
const hearingMs = 1_500;

let cluster: Awaited<ReturnType<typeof startCluster>>;
beforeAll(async () => {
  cluster = await startCluster({ lease: "30s", preemptAfter });
});

const newcomer = () => ({ tenant: uniqueName("newcomer") });

test.for([
  ["without", { handlers }],
  ["with", { module, isolation: "process" }],
])(
  "G5: behind two tenants' hour-long stepped jobs a newcomer starts within preemptAfter and one step, %s isolation",
  async ([, options], context) => {
    const { submit, worker, final } = cluster.scope(context);
    const folder = mkdtempSync(join(tmpdir(), "giving-way-"));
    context.onTestFinished(() => rmSync(folder, { recursive: true }));
    const clock = join(folder, "clock");
    const pass = (minutes) => appendFileSync(clock, ".".repeat(minutes));
    const tenants = [uniqueName("first"), uniqueName("second")];
    const journals = [0, 1, 2, 3].map((index) => join(folder, `${index}`));
    const stepsIn = (journal) => readFileSync(journal, "utf8").trim().split("\n").map(Number);
    await worker({ ...options, slots: 4 });
    pass(10);
    const ids = [];
    for (const [index, journal] of journals.entries())
      ids.push(await submit("import", { journal, clock }, { tenant: tenants[index % 2], maxAttempts: 1 }));
    await until(() => journals.every((journal) => stepsIn(journal).length === 11));

    const id = await submit("quick", null, newcomer());
    await sleep(preemptAfter + hearingMs);
    pass(1);
    context.expect(await final(id)).toMatchObject({ state: "succeeded" });

    pass(49);
    const ended = await Promise.all(ids.map(final));
    context.expect(ended).toMatchObject(Array(4).fill({ state: "succeeded", failures: 0 }));
    context.expect(ended.map(({ attempt }) => attempt).sort()).toEqual([1, 1, 1, 2]);
    for (const journal of journals) context.expect(stepsIn(journal)).toEqual([...Array(60).keys()]);
  },
);

describe.concurrent("a stepped job that is asked to give way", () => {
  /** Runs `body` on one slot, and returns once its attempt has been asked and its worker has had time to hear that. */
  async function asked(context, body, options = {}) {
    const scope = cluster.scope(context);
    const ran = [];
    let open = () => {};
    const opened = new Promise<void>((resolve) => {
      open = resolve;
    });
    const handler = handle("job", async (job) => {
      const step = (name, run = () => {}) =>
        job.step(name, () => ran.push(`${name}@${job.attempt}`) && run());
      await step("first");
      return body({ step, opened, job });
    });
    await scope.worker({ handlers: [handler, quick], slots: 1 });
    const id = await scope.submit("job", null, { maxAttempts: 1, ...options });
    await until(() => ran.length > 0);
    const waiter = await scope.submit("quick", null, newcomer());
    const isAsked = async () =>
      (await scope.store.givingWay.review(preemptAfter)).requests.some(({ jobId }) => jobId === id);
    await until(isAsked);
    await sleep(hearingMs);
    return { ...scope, id, waiter, ran, open, isAsked };
  }

  test("stores its steps in flight, begins no other, and no catch or signal sees it", async (context) => {
    const seen = [];
    const { id, ran, open, final } = await asked(context, async ({ step, opened, job }) => {
      job.signal.onabort = () => seen.push("abort");
      const slow = step("slow", () => opened.then(() => sleep(200)));
      await Promise.all([slow, opened.then(() => step("next")).catch((error) => seen.push(error))]);
    });
    open();
    context.expect(await final(id)).toMatchObject({ state: "succeeded", attempt: 2, failures: 0 });
    context.expect([ran, seen]).toEqual([["first@1", "slow@1", "next@2"], []]);
  });

  test("finishes when it has no next step", async (context) => {
    const { id, open, final } = await asked(context, ({ step, opened }) => step("last", () => opened));
    open();
    context.expect(await final(id)).toMatchObject({ state: "succeeded", attempt: 1 });
  });

  test("still runs a step that it does not await", async (context) => {
    const { id, ran, open, final } = await asked(context, async ({ step, opened }) => {
      await opened;
      step("forgotten");
    });
    open();
    context.expect(await final(id)).toMatchObject({ state: "succeeded", attempt: 1 });
    context.expect(ran).toEqual(["first@1", "forgotten@1"]);
  });

  test("carries on when the waiting job is cancelled first", async (context) => {
    const { id, waiter, client, open, final, isAsked } = await asked(context, async ({ step, opened }) => {
      await opened;
      await step("next");
    });
    await client.cancel(waiter);
    await until(async () => !(await isAsked()));
    await sleep(hearingMs);
    open();
    context.expect(await final(id)).toMatchObject({ state: "succeeded", attempt: 1 });
  });

  test("does not hang when a step in flight awaits the next", async (context) => {
    const { id, open, final } = await asked(context, ({ step, opened }) => {
      const inner = opened.then(() => step("inner"));
      return step("outer", () => inner);
    });
    open();
    context.expect(await final(id)).toMatchObject({ state: "succeeded", attempt: 1 });
  });

  test("is not superseded by its queueing twin", async (context) => {
    const body = ({ step, opened }) => opened.then(() => step("next"));
    const { id, submit, open, final } = await asked(context, body, { queueingLock: "sync" });
    const twin = await submit("job", null, { queueingLock: "sync" });
    open();
    context
      .expect(await Promise.all([id, twin].map(final)))
      .toMatchObject([{ state: "succeeded", attempt: 2 }, { state: "succeeded" }]);
  });
});
