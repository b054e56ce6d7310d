import { setTimeout as sleep } from "node:timers/promises";
import { transportContract } from "@evenkeel/contract-tests/transport";
import { freePort, spawnTs, startProxy, startRedis, until } from "@evenkeel/test-support";
import { describe, expect, it, onTestFinished } from "vitest";
import { never, range, read, rig } from "../fixtures/rig.js";
import { createRedisTransport } from "../index.js";

transportContract(() => rig().open());

async function privateRedis(options?) {
  const server = await startRedis(options);
  onTestFinished(() => server.stop());
  return server;
}

describe("dead letters", () => {
  it("moves a message that keeps failing to the dead-letter queue, with the reason", async () => {
    const transport = rig().open({ maxDeliveries: 3, retryDelay: 0 });
    await transport.publish("q", { n: 1 }, { headers: { trace: "t" } });
    const failing = read(transport, "q", () => Promise.reject(new Error("no such account")));
    const dead = read(transport, "q.dead");
    expect(await dead.bodies(1)).toEqual([{ n: 1 }]);
    expect(dead.seen[0]).toMatchObject({
      deliveries: 1,
      headers: {
        trace: "t",
        "x-dead-queue": "q",
        "x-dead-reason": "failed in 3 deliveries: no such account",
      },
    });
    expect(failing.seen).toHaveLength(3);
  });

  it("does not count a clean stop toward the limit", async () => {
    const transport = rig().open({ maxDeliveries: 1 });
    await transport.publish("q", "kept");
    for (const deliveries of [1, 2, 3]) {
      const reader = read(transport, "q", never);
      await reader.bodies(1);
      expect(reader.seen[0].deliveries).toBe(deliveries);
      await reader.consumer.stop({ grace: 0 });
    }
  });

  it("dead-letters malformed messages byte for byte, and goes on", async () => {
    const { open, redis, keys, settled } = rig();
    const envelope = (fields) =>
      JSON.stringify({
        body: btoa("1"),
        "content-type": "application/json",
        properties: { body_encoding: "base64" },
        ...fields,
      });
    const cases = [
      ["", "not a JSON object"],
      ["[1]", "not a JSON object"],
      [Buffer.from([0xff, 0, 0xfe]), "not a JSON object"],
      ["{}", "no body"],
      [envelope({ properties: null }), "no properties"],
      [envelope({ headers: [] }), "headers"],
      [envelope({ headers: { compression: "application/x-gzip" } }), "compressed"],
      [envelope({ body: "%%%" }), "not base64"],
      [envelope({ body: btoa("{") }), "not JSON"],
      [envelope({ body: btoa("\xff") }), "not UTF-8"],
      [envelope({ "content-type": "application/x-python-serialize" }), "content type"],
    ];
    await redis.lpush(keys.list("q", 0), ...cases.map(([raw]) => raw), `\ufeff${envelope({})}\r\n`);
    const transport = open();
    expect(await read(transport, "q").bodies(1)).toEqual([1]);
    const dead = read(transport, "q.dead");
    expect(await dead.bodies(cases.length)).toEqual(cases.map(([raw]) => Buffer.from(raw)));
    expect(dead.seen.map(({ headers }) => headers["x-dead-reason"])).toEqual(
      cases.map(([, reason]) => expect.stringContaining(reason)),
    );
    await settled();
  });
});

describe("a consumer", () => {
  it("lets a running handler finish within the grace of a stop", async () => {
    const { open, redis, prefix } = rig();
    const transport = open();
    await transport.publish("q", 1);
    const reader = read(transport, "q", () => sleep(100));
    await reader.bodies(1);
    await reader.consumer.stop({ grace: "1m" });
    expect(await redis.keys(`${prefix}*`)).toEqual([]);
  });

  it("runs no pop while it is idle", async () => {
    const { open, redis, keys } = rig((await privateRedis()).url);
    const transport = open();
    const reader = read(transport, "q");
    await until(async () => (await redis.info("clients")).includes("blocked_clients:4"));
    await redis.config("RESETSTAT");
    await sleep(600);
    expect(await redis.info("commandstats")).not.toContain("rpop");
    // Pushed as Kombu would, with no announcement.
    const body = '{"body":"7","content-type":"application/json","properties":{}}';
    await redis.lpush(keys.list("q", 9), body);
    expect(await reader.bodies(1)).toEqual([7]);
  });

  it("carries on after Redis restarts, and publishing meanwhile fails at once", async () => {
    const server = await privateRedis();
    const transport = rig(server.url).open();
    const reader = read(transport, "q");
    await transport.publish("q", "before");
    await reader.bodies(1);
    await server.halt({ empty: true });
    await expect(transport.publish("q", "during")).rejects.toMatchObject({ code: "unavailable" });
    await server.start();
    await until(() => transport.publish("q", "after").then(() => true));
    expect(await reader.bodies(2)).toEqual(["before", "after"]);
  });

  it("repeats an acknowledgement that was lost with its connection", async () => {
    const { open, url, settled } = rig();
    const proxy = await startProxy(Number(new URL(url).port));
    await open().publish("q", 1);
    const reader = read(open({ url: proxy.route(url), visibilityTimeout: "1h" }), "q", () => proxy.cut());
    await reader.bodies(1);
    await sleep(100);
    proxy.heal();
    await settled();
    expect(reader.seen).toHaveLength(1);
  });

  it("handles more messages at once than one script takes", async () => {
    const { open, settled } = rig();
    const transport = open();
    await Promise.all(range(2_500).map((n) => transport.publish("q", n)));
    const holder = read(transport, "q", never, { concurrency: 2_500 });
    await holder.bodies(2_500);
    await holder.consumer.stop({ grace: 0 });
    expect(await read(transport, "q", undefined, { concurrency: 2_500 }).bodies(2_500)).toEqual(range(2_500));
    await settled();
  });
});

describe("the transport", () => {
  it("lets no key cross between two prefixes on one server", async () => {
    const server = await privateRedis();
    const [a, b] = [rig(server.url), rig(server.url)];
    const [ofA, ofB] = [a.open(), b.open()];
    await Promise.all([
      ofA.publish("q", "a"),
      ofA.publish("q", "waits", { priority: 5 }),
      ofB.publish("q", "b"),
    ]);
    expect([await read(ofA, "q", never).bodies(1), await read(ofB, "q", never).bodies(1)]).toEqual([
      ["a"],
      ["b"],
    ]);
    await a.redis.set(a.keys.restoreMutex, "someone");
    await until(async () => (await b.open().restoreVisible()).outcome === "empty");
    const strays = (await a.redis.keys("*")).filter(
      (key) => !key.startsWith(a.prefix) && !key.startsWith(b.prefix),
    );
    expect(strays).toEqual([]);
    expect([await a.redis.hlen(a.keys.unacked), await a.redis.hlen(b.keys.unacked)]).toEqual([1, 1]);
  });

  it("sends what was published before it closed", async () => {
    const { open, redis, keys } = rig();
    const transport = open();
    await Promise.all([transport.publish("q", 1), transport.close()]);
    expect(await redis.llen(keys.list("q", 0))).toBe(1);
  });

  it.for(["up", "down"])("leaves nothing running once closed, with Redis %s", async (state) => {
    const { url, prefix } = rig();
    const options = { url: state === "up" ? url : `redis://127.0.0.1:${await freePort()}`, prefix };
    const child = spawnTs(new URL("../fixtures/tidy-exit.ts", import.meta.url), [JSON.stringify(options)]);
    expect(await child.exited, child.output).toEqual({ code: 0, signal: null });
  });

  it("names a wrong password without showing it", async () => {
    const { port } = await privateRedis({ settings: { requirepass: "right" } });
    const transport = rig().open({ url: `redis://:hunter2@127.0.0.1:${port}` });
    const error = await transport.publish("q", 1).catch((thrown) => thrown);
    expect(error.code).toBe("unauthenticated");
    expect(error.message).not.toContain("hunter2");
  });

  it.for([
    [{ url: "http://user:hunter2@127.0.0.1" }, /^url must look like redis:(?!.*hunter2)/],
    [{ url: undefined }, /^url must/],
    [{ visibilityTimeout: "30" }, /^visibilityTimeout must be a duration/],
    [{ visibilityTimout: "30s" }, /Did you mean "visibilityTimeout"/],
    [{ maxDeliveries: 0 }, /^maxDeliveries must/],
    [{ prefix: 7 }, /^prefix must/],
  ])("refuses the setting %o", ([options, message]) => {
    const create = () => createRedisTransport({ url: "redis://127.0.0.1:1", ...options });
    expect(create).toThrow(
      expect.objectContaining({ code: "invalid_config", message: expect.stringMatching(message) }),
    );
  });

  it("refuses reserved queues, missing or oversized bodies, and odd headers", async () => {
    const transport = rig().open();
    for (const queue of ["unacked", "_evenkeel.unacked", "q\x06\x163"]) {
      await expect(transport.publish(queue, 1)).rejects.toMatchObject({ field: "queue" });
    }
    await expect(transport.publish("q", undefined)).rejects.toMatchObject({ field: "body" });
    await expect(transport.publish("q", "x".repeat(2 ** 20))).rejects.toMatchObject({ code: "too_large" });
    await expect(transport.publish("q", 1, { headers: [] })).rejects.toMatchObject({ field: "headers" });
    await expect(transport.publish("q", 1, { prioirty: 1 })).rejects.toThrow('Did you mean "priority"');
  });
});
