import { createClient } from "@evenkeel/client";
import { silentLogger } from "@evenkeel/core/kit";
import { createDispatcher } from "@evenkeel/dispatcher";
import { atTestEnd, openStore, startRedis, until } from "@evenkeel/test-support";
import { createRedisSink, createRedisTransport } from "@evenkeel/transport-redis";
import { Redis } from "ioredis";
import { describe, expect, it } from "vitest";

async function start(sinkOptions = {}) {
  const [server, store] = await Promise.all([startRedis(), openStore()]);
  atTestEnd(() => server.stop());
  const { url } = server;
  const sink = createRedisSink({ url, ...sinkOptions });
  const memos = [];
  const deliver = (events, signal, span) => memos.push(span.memo) && sink.deliver(events, signal, span);
  const dispatcher = createDispatcher({ store, sinks: [{ ...sink, deliver }], logger: silentLogger });
  const client = createClient({ store });
  const transport = createRedisTransport({ url, logger: silentLogger });
  const redis = new Redis(url).on("error", () => {});
  atTestEnd(async () => {
    await dispatcher.stop();
    await Promise.all([client.close(), transport.close(), sink.close(), redis.disconnect()]);
  });
  await dispatcher.start();

  const status = async () => (await store.sinks.list())[0];
  return {
    server,
    redis,
    transport,
    status,
    emit: (count) =>
      client.submitMany(Array.from({ length: count }, () => ({ job: "noop", input: 0, tenant: "acme" }))),
    sent: (cursor) => until(async () => (await status()).cursor === cursor),
    consumed: (cursor) => until(() => memos.at(-1) === cursor),
    /** The ids in the queue, once it has `count`. */
    queued: (count) =>
      until(async () => {
        const texts = await redis.lrange("evenkeel:events", 0, -1);
        return (
          texts.length >= count &&
          texts
            .reverse()
            .map((text) => JSON.parse(text).headers["x-event-id"])
            .join()
        );
      }),
  };
}

describe("the Redis sink", () => {
  it("G7: notices an emptied server while no events flow, and replays from the oldest unacknowledged one", async () => {
    const { server, transport, emit, sent, consumed, queued } = await start();
    const seen = [];
    const holdTheThird = ({ body }) => seen.push(body) && body.id === "3" && new Promise(() => {});
    const consumer = transport.consume("events", holdTheThird, { concurrency: 2 });
    await emit(5);
    await until(() => seen.length === 5);
    expect(seen[0]).toMatchObject({
      id: "1",
      seq: 1,
      tenant: "acme",
      state: "ready",
      at: expect.any(String),
    });
    await Promise.all([sent("5"), consumed("2")]);
    await server.halt({ empty: true });
    await consumer.stop({ grace: 0 });
    await server.start();
    expect(await queued(3)).toBe("3,4,5");
  });

  it("G7: sends just the missing events to a server that rolled back to a snapshot", async () => {
    const { server, redis, emit, sent, queued } = await start();
    await emit(2);
    await sent("2");
    await redis.save();
    await emit(2);
    await sent("4");
    await server.restart({ immediate: true });
    await emit(1);
    expect(await queued(5)).toBe("1,2,3,4,5");
  });

  it("G8: shows an outage as lag and an error, and repeats nothing when the data survived", async () => {
    const { server, status, emit, sent, queued } = await start();
    await emit(2);
    await sent("2");
    await server.halt();
    await emit(2);
    await until(() =>
      status().then(({ lagEvents, lastError }) => lagEvents === 2 && lastError?.includes("Redis at")),
    );
    await server.start();
    await sent("4");
    expect(await queued(4)).toBe("1,2,3,4");
  });

  it("leaves events in PostgreSQL while the queue is at maxLength", async () => {
    const { transport, status, emit, sent, queued } = await start({ maxLength: 2 });
    await emit(2);
    await sent("2");
    await emit(1);
    await until(async () => (await status()).lastError.includes("maxLength"));
    expect(await queued(2)).toBe("1,2");
    transport.consume("events", () => {});
    await sent("3");
  });
});
