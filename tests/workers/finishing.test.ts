import { setTimeout as sleep } from "node:timers/promises";
import { postgresUrl, startProxy, until } from "@evenkeel/test-support";
import { handle } from "@evenkeel/worker";
import { expect, test } from "vitest";
import { gate, startCluster } from "./fixtures/cluster.js";

test("G2: when jobs finish just as the reaper looks, one outcome wins and no finished job is rerun", async (context) => {
  const { store, submit, events, worker, final } = (await startCluster({ lease: "10m" })).scope(context);
  const endsOf = await events();
  const [waiting, reruns] = [[], []];
  const handler = handle("job", (job) => {
    if (job.attempt === 1) return new Promise((finish) => waiting.push(() => finish(1)));
    reruns.push(job.id);
    return job.attempt;
  });
  await worker({ handlers: [handler], slots: 60 });
  const ids = await Promise.all(Array.from({ length: 60 }, () => submit("job")));
  await until(() => waiting.length === 60);

  const finishAfterTheReaper = waiting.pop();
  await store.advanceClock(601_000);
  const finishing = (async () => {
    for (const finish of waiting) await sleep(1).then(finish);
  })();
  await sleep(20);
  await Promise.all([store.rounds.reap(), finishing]);
  finishAfterTheReaper();

  for (const id of ids) {
    const status = await final(id);
    const wasReaped = reruns.includes(id);
    expect(status).toMatchObject({
      state: "succeeded",
      attempt: wasReaped ? 2 : 1,
      output: wasReaped ? 2 : 1,
    });
    expect((await endsOf(id)).map(({ outcome }) => outcome)).toEqual([
      ...(wasReaped ? ["lost"] : []),
      "succeeded",
    ]);
  }
  expect(reruns.length).toBeGreaterThan(0);
  expect(new Set(reruns).size).toBe(reruns.length);
});

test("G1: a database connection that drops on the finishing write causes no rerun", async (context) => {
  const database = await startProxy(Number(new URL(postgresUrl()).port));
  const storeOptions = { connectionString: database.route(postgresUrl()) };
  const { submit, worker, final } = (await startCluster({ lease: "30s", storeOptions })).scope(context);
  const { runs, run, handlers } = gate("job");
  await worker({ handlers });
  const id = await submit("job");
  (await run()).finish("the result");
  await database.dropReplyTo("the result");
  expect(await final(id)).toMatchObject({ state: "succeeded", attempt: 1, output: "the result" });
  expect(runs).toHaveLength(1);
});
