import { transportContract } from "@evenkeel/contract-tests/transport";
import { type RedisServer, startProxy, startRedis, until } from "@evenkeel/test-support";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { eventWith, read, rig } from "../fixtures/rig.js";
import { createRedisSink } from "../index.js";

describe("on Valkey", () => {
  let server: RedisServer;
  beforeAll(async () => {
    server = await startRedis({ build: "valkey" });
  }, 400_000);
  afterAll(() => server?.stop());

  transportContract(() => rig(server.url).open());

  it("the sweep brings back a message whose pop lost its reply", async () => {
    const { open, url, redis } = rig(server.url);
    expect(await redis.info("server")).toContain("valkey_version");
    const proxy = await startProxy(server.port);
    await open().publish("cut-here", 1);
    void proxy.dropReplyTo("cut-here.dead");
    const reader = read(open({ url: proxy.route(url), visibilityTimeout: 500 }), "cut-here");
    await reader.bodies(1);
    expect(reader.seen[0].deliveries).toBe(2);
  });

  it("the sink goes back to the last consumed event when the server is emptied", async () => {
    const { url, prefix, redis, keys } = rig(server.url);
    const sink = createRedisSink({ url, prefix });
    let { memo } = await sink.deliver(["1", "2"].map(eventWith), undefined, {
      after: "0",
      through: "2",
      memo: null,
    });
    const tick = () => sink.deliver([], undefined, { after: "2", through: "2", memo });
    await redis.rpop(keys.list("events", 0));
    await until(async () => {
      ({ memo } = await tick());
      return memo === "1";
    });
    await redis.flushall();
    expect(await tick()).toEqual({ cursor: "1", memo: "1" });
    await sink.close();
  });
});
