import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "@evenkeel/client";
import { silentLogger } from "@evenkeel/core/kit";
import { createDispatcher } from "@evenkeel/dispatcher";
import { atTestEnd, openStore, postgresUrl, spawnTs, until } from "@evenkeel/test-support";
import { createWorker, handle } from "@evenkeel/worker";
import { expect, test } from "vitest";
import { gate } from "./fixtures/cluster.js";

/** Long enough to outlast a leader that freezes while it holds the scheduler lock. */
const lease = 6_000;

test.each(["SIGKILL", "SIGSTOP"])(
  "G1: when the leader gets %s, its follower's jobs keep their leases and new ones start",
  async (signal) => {
    const store = await openStore({ logger: silentLogger });
    const settings = JSON.stringify({ connectionString: postgresUrl(), schema: store.schema, lease });
    const leader = spawnTs(new URL("./fixtures/dispatcher.ts", import.meta.url), [settings]);
    await leader.waitForOutput("ready", 120_000);
    const follower = createDispatcher({ store, lease, logger: silentLogger });
    atTestEnd(() => follower.stop());
    await follower.start();
    await until(() => follower.stats().role === "follower");
    const { url } = await follower.listen({ port: 0 });

    const long = gate("long");
    const ran = [];
    const handlers = [...long.handlers, handle("short", (job) => void ran.push(job.id))];
    const worker = createWorker({ url, handlers, slots: 4, logger: silentLogger });
    const client = createClient({ store });
    atTestEnd(() => worker.stop({ grace: 0 }).then(() => client.close()));
    await worker.start();
    const submit = async (name) => (await client.submit(name, null, { tenant: "acme" })).id;
    const ids = [await submit("long")];
    const { finish } = await long.run();
    const runShort = async () => {
      const id = await submit("short");
      ids.push(id);
      await until(() => ran.includes(id));
    };

    await runShort();
    leader.kill(signal);
    await runShort();
    await until(() => follower.stats().role === "leader");
    // A frozen leader wakes with the follower's last request still to run, and a job waits that it could lease.
    const waking = runShort();
    leader.kill("SIGCONT");
    await waking;
    await sleep(lease);
    finish();

    await until(async () => (await client.jobs.count({ state: "succeeded" })) === ids.length);
    expect((await client.jobs.list()).jobs.map(({ failures }) => failures)).toEqual(ids.map(() => 0));
    expect([long.runs.length, ran]).toEqual([1, ids.slice(1)]);
  },
);
