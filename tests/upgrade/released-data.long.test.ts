import { join } from "node:path";
import { silentLogger as logger } from "@evenkeel/core/kit";
import {
  atTestEnd,
  openStore,
  startPostgres,
  startProxy,
  startRedis,
  temporaryFolder,
  until,
} from "@evenkeel/test-support";
import { createRedisSink, createRedisTransport } from "@evenkeel/transport-redis";
import { expect, it } from "vitest";
import { openDatabase } from "../../apps/server/src/database/open-database.js";
import { expectWhole } from "../stored-data/expect-whole.js";
import { fill } from "../stored-data/fill.js";
import { readWhole } from "../stored-data/read-whole.js";
import { released, requireReleased, startReplica } from "./released.js";

/** Has the release leave a job in every state, and gives what the release then reads. */
async function fillWithRelease(options) {
  const store = requireReleased("@evenkeel/store-postgres").createPostgresStore({ ...options, logger });
  try {
    await store.migrate();
    await fill(store, requireReleased("@evenkeel/core/service").createService(store));
    return await readWhole(store);
  } finally {
    await store.close();
  }
}

it("a database that the release wrote reads the same, and its jobs finish", async () => {
  const { url: connectionString, stop } = await startPostgres();
  atTestEnd(stop);
  const reads = await fillWithRelease({ connectionString });
  await expectWhole(await openStore({ connectionString, schema: "evenkeel", logger }), reads);
});

it("an embedded data folder that the release wrote reads the same, and its jobs finish", async () => {
  const dataDir = temporaryFolder();
  await (await startReplica("released", released, { "data-dir": dataDir })).process.end("SIGTERM");
  const pglite = new (requireReleased("@electric-sql/pglite").PGlite)(join(dataDir, "pgdata"));
  const reads = await fillWithRelease({ pglite }).finally(() => pglite.close());

  const { store, close } = await openDatabase({ dataDir }, { logger });
  atTestEnd(close);
  expect((await store.migrate()).applied).not.toContain("001-initial");
  await expectWhole(store, reads);
});

async function openRedis() {
  const server = await startRedis();
  atTestEnd(server.stop);
  const transport = createRedisTransport({ url: server.url, visibilityTimeout: "1s", logger });
  atTestEnd(() => transport.close());
  async function take(queue, count) {
    const taken = [];
    transport.consume(queue, (message) => void taken.push(message));
    await until(() => taken.length >= count, { message: () => `${queue} gave ${JSON.stringify(taken)}` });
    return taken;
  }
  return { server, take };
}

it("the messages that the release left in Redis arrive, be they waiting, held or dead", async () => {
  const { server, take } = await openRedis();
  const link = await startProxy(server.port);
  const old = requireReleased("@evenkeel/transport-redis").createRedisTransport({
    url: link.route(server.url),
    visibilityTimeout: "1s",
    maxDeliveries: 2,
    logger,
  });
  atTestEnd(() => old.close());
  await old.publish("waiting", { text: "é \u0000" }, { priority: 9, headers: { trace: "abc" } });
  await old.publish("waiting", "urgent", { priority: 0 });
  await old.publish("held", "held");
  await old.publish("failing", "poison");
  old.consume("failing", () => Promise.reject(new Error("It broke.")));
  const [dead] = await take("failing.dead", 1);
  // The link is cut while the handler has the message, as if its process had died.
  await new Promise((isHeld) => old.consume("held", () => new Promise(() => isHeld(link.cut()))));

  expect(dead).toMatchObject({ body: "poison", headers: { "x-dead-queue": "failing" } });
  expect(await take("held", 1)).toMatchObject([{ body: "held", deliveries: 2 }]);
  expect(await take("waiting", 2)).toMatchObject([
    { body: "urgent", deliveries: 1 },
    { body: { text: "é \u0000" }, headers: { trace: "abc" }, deliveries: 1 },
  ]);
});

it("the Redis sink goes on from where the release's stopped, and sends nothing again", async () => {
  const { server, take } = await openRedis();
  const store = await openStore();
  await fill(store);
  const { events } = await store.outbox.read("0", 4);
  async function deliver(createSink, some, { cursor, memo }) {
    const sink = createSink({ url: server.url });
    const span = { after: cursor, through: some.at(-1).id, memo };
    return sink.deliver(some, new AbortController().signal, span).finally(() => sink.close());
  }
  const { createRedisSink: createOldSink } = requireReleased("@evenkeel/transport-redis");
  const position = await deliver(createOldSink, events.slice(0, 2), { cursor: "0" });
  expect(await deliver(createRedisSink, events.slice(2), position)).toMatchObject({
    cursor: events.at(-1).id,
  });
  const heard = await take("events", events.length);
  expect(heard.map(({ body }) => body)).toEqual(JSON.parse(JSON.stringify(events)));
});
