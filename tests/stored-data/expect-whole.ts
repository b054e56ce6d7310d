import { createClient } from "@evenkeel/client";
import { isFinal, jobStates, silentLogger } from "@evenkeel/core/kit";
import { createDispatcher } from "@evenkeel/dispatcher";
import { atTestEnd, until } from "@evenkeel/test-support";
import { createWorker, defineJob, handle } from "@evenkeel/worker";
import { expect } from "vitest";
import { readWhole } from "./read-whole.js";

/** A store that a release has filled reads as that release read it, keeps its keys, and finishes its jobs. */
export async function expectWhole(store, reads) {
  expect(new Set(reads.jobs.map(({ state }) => state))).toEqual(new Set(jobStates));
  expect(await readWhole(store)).toMatchObject(reads);

  const client = createClient({ store });
  atTestEnd(() => client.close());
  await expectCostsInLedger(client);
  const again = await client.submit("report", null, { tenant: "acme", idempotencyKey: "kept" });
  expect(again).toEqual({ id: reads.jobs[0].id, outcome: "duplicate" });
  await expect(client.submit("report", null, { tenant: "gone" })).rejects.toMatchObject({
    code: "conflict",
  });

  const ran = [];
  const delivered = [];
  const sinks = [{ name: "webhook", deliver: async (events) => void delivered.push(...events) }];
  await client.tenants.set("resting", { paused: false });
  await client.queues.resume("mail");
  await store.advanceClock(2 * 3_600_000);
  const dispatcher = createDispatcher({ store, sinks, lease: "10s", logger: silentLogger });
  atTestEnd(() => dispatcher.stop());
  await dispatcher.start();
  const handlers = [handle(defineJob("report"), ({ input }) => void ran.push(input))];
  const worker = createWorker({ dispatcher, size: "lg", queues: ["default", "mail"], slots: 4, handlers });
  atTestEnd(() => worker.stop());
  await worker.start();

  const isDone = async () => (await client.jobs.list()).jobs.every(({ state }) => isFinal(state));
  await until(async () => ran.includes("tick") && (await isDone()), { message: () => `only ${ran} ran` });
  // The test may run across the hour, and see a second tick.
  expect(ran.filter((label) => label !== "tick").sort()).toEqual([
    "arrived",
    "backing off",
    "blocked on a limit",
    "blocked on a lock",
    "ready",
    "ready, in a paused queue",
    "ready, of a paused tenant",
    "replacement",
    "running",
    "snoozed",
  ]);
  await until(async () => (await client.jobs.count({ tenant: "gone" })) === 0);
  expect((await until(() => delivered[0])).id).toBe("3");
  for (const queue of await client.queues.list()) {
    expect(queue).toMatchObject({ scheduled: 0, ready: 0, blocked: 0, running: 0 });
  }
  await client.schedules.delete("acme", "hourly");
  await until(isDone);
  await expectCostsInLedger(client);
}

async function expectCostsInLedger(client) {
  const { jobs } = await client.jobs.list({ tenant: "acme" });
  const { rows } = await client.usage({ from: jobs[0].createdAt, tenant: "acme" });
  const sumOf = (field) => jobs.reduce((sum, job) => sum + job[field], 0);
  expect(rows).toMatchObject([
    { costMs: expect.closeTo(sumOf("costMs"), 6), cpuMs: expect.closeTo(sumOf("cpuMs"), 6) },
  ]);
}
