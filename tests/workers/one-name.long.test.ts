import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { createClient } from "@evenkeel/client";
import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, buildRelease, until } from "@evenkeel/test-support";
import { createWorker, handle } from "@evenkeel/worker";
import { beforeAll, expect, test } from "vitest";
import { startNamedReplicas } from "./fixtures/one-name.js";

const lease = 6_000;
const tenant = "acme";
const code = { "this version": { createClient, createWorker, handle } };

beforeAll(async () => {
  const root = await buildRelease();
  const load = (name) => import(pathToFileURL(join(root, "packages", name, "dist/index.js")).href);
  code["the release"] = { ...(await load("client")), ...(await load("worker")) };
}, 600_000);

test.each([
  ["this version", "cut"],
  ["this version", "drop"],
  ["the release", "cut"],
  ["the release", "drop"],
])(
  "G1: workers and clients of %s leave a replica whose database is lost (%s), and no job is rerun",
  async (version, fault) => {
    const { createClient, createWorker, handle } = code[version];
    const { url, replicas, listed } = await startNamedReplicas(lease);
    const [ailing, healthy] = replicas;
    listed.pop();
    const finishes = [];
    const handlers = [
      handle("long", () => new Promise((finish) => finishes.push(finish))),
      handle("short", () => "short"),
    ];
    const worker = createWorker({ url, handlers, slots: 2, logger: silentLogger });
    const client = createClient({ url, logger: silentLogger });
    atTestEnd(() => worker.stop({ grace: 0 }).then(() => client.close()));
    await worker.start();
    // Both must start on the first replica. A released client always takes the first address, but looks the name up
    // only once in 30 s, so it must know of the second from the start.
    if (version === "the release") listed.push(healthy);
    const events = client.events();
    await events.ready;
    if (version !== "the release") listed.push(healthy);
    const { id } = await client.submit("long", null, { tenant });
    const result = client.result(id);
    await until(() => finishes[0]);
    expect(ailing.dispatcher.stats().workers).toBe(1);

    ailing.database[fault]();
    await sleep(1.2 * lease);
    expect(replicas.map(({ dispatcher }) => dispatcher.stats().workers)).toEqual([0, 1]);
    finishes[0]("long");

    expect(await result).toBe("long");
    expect(await client.result((await client.submit("short", null, { tenant })).id)).toBe("short");
    const states = [];
    for await (const { jobId, state } of events) if (jobId === id && states.push(state) === 3) break;
    expect(states).toEqual(["ready", "running", "succeeded"]);
  },
);

test("when every replica has lost the database, callers still hear why, and all goes on once it is back", async () => {
  const { url, replicas } = await startNamedReplicas(lease);
  for (const { database } of replicas) database.cut();
  await until(() => replicas.every(({ dispatcher }) => !dispatcher.isHealthy));
  const worker = createWorker({ url, handlers: [handle("job", () => 7)], logger: silentLogger });
  const client = createClient({ url, retryFor: "3s" });
  atTestEnd(() => worker.stop({ grace: 0 }).then(() => client.close()));

  // An unhealthy replica ends its connections every second, which may come before the first stream's welcome.
  await until(() => worker.start().then(() => true));
  await expect(client.tiers.list()).rejects.toMatchObject({
    code: "unavailable",
    message: expect.stringContaining("PostgreSQL"),
  });
  replicas[1].database.heal();
  const { id } = await until(() => client.submit("job", null, { tenant }));
  expect(await client.result(id)).toBe(7);
});
