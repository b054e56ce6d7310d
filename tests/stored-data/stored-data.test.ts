import { readdirSync, readFileSync } from "node:fs";
import { createClient } from "@evenkeel/client";
import { isFinal, jobStates, silentLogger } from "@evenkeel/core/kit";
import { createDispatcher } from "@evenkeel/dispatcher";
import { atTestEnd, openStore, postgresUrl, uniqueName, until } from "@evenkeel/test-support";
import { createWorker, defineJob, handle } from "@evenkeel/worker";
import { expect, it } from "vitest";
import { openSession } from "../database/stack.js";
import { readWhole } from "./read-whole.js";

const fixtures = new URL("fixtures/", import.meta.url);
const read = (file: string) => readFileSync(new URL(file, fixtures), "utf8");
const releases = readdirSync(fixtures).flatMap((file) => file.match(/^(.*)\.sql$/)?.[1] ?? []);

/** Loads a release's dump into a new database, sets its clock back to the time of the dump, and migrates it. */
async function restore(release: string, atMs: number) {
  const database = uniqueName("restored");
  const admin = await openSession(postgresUrl());
  await admin.query(`create database "${database}"`);
  atTestEnd(() => admin.query(`drop database "${database}" with (force)`));
  const connectionString = Object.assign(new URL(postgresUrl()), { pathname: database }).href;
  const session = await openSession(connectionString);
  await session.query(read(`${release}.sql`));
  await session.query("update evenkeel.clock set offset_ms = $1", [atMs - Date.now()]);
  return openStore({ connectionString, schema: "evenkeel", logger: silentLogger });
}

it.each(releases)(
  "G1: a dump of release %s opens on another server, reads the same, and its jobs finish",
  async (release) => {
    const { atMs, reads } = JSON.parse(read(`${release}.json`));
    expect(new Set(reads.jobs.map(({ state }) => state))).toEqual(new Set(jobStates));
    const store = await restore(release, atMs);
    expect(await readWhole(store)).toMatchObject(reads);

    const client = createClient({ store });
    atTestEnd(() => client.close());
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
  },
);
