import { setTimeout as sleep } from "node:timers/promises";
import { spawnTs, startProxy, until } from "@evenkeel/test-support";
import { describe, expect, it, vi } from "vitest";
import { never, range, read, rig } from "../fixtures/rig.js";
import { Connection } from "../redis/connection.js";
import { Ledger } from "./ledger.js";

/** Takes messages as a consumer does, and then neither renews nor settles them. */
async function abandon({ url, keys }, queue, timeoutMs, count = 1) {
  const connection = new Connection(url);
  const ledger = new Ledger(connection, keys, queue, timeoutMs);
  const tags = [];
  while (tags.length < count)
    tags.push(...(await ledger.exchange(count - tags.length)).taken.map(({ tag }) => tag));
  connection.close();
  return tags;
}

const proxyTo = (url) => startProxy(Number(new URL(url).port));

describe("the restore sweep", () => {
  it("delivers once to a healthy handler that runs for five visibility timeouts", async () => {
    const { open, settled } = rig();
    const options = { visibilityTimeout: "2s" };
    await open().publish("q", "slow");
    const readers = [1, 2].map(() => read(open(options), "q", () => sleep(10_000)));
    await until(() => readers.some(({ seen }) => seen.length > 0));
    await sleep(5_000);
    await settled();
    expect(readers.flatMap(({ seen }) => seen)).toMatchObject([
      { deliveries: 1, signal: { aborted: false } },
    ]);
  });

  it("leaves a message held under 60 s to its holder, and still reaches the expired ones behind it", async () => {
    const setup = rig();
    const sweeper = setup.open({ visibilityTimeout: "1s" });
    await Promise.all([sweeper.publish("q", "held"), sweeper.publish("q", "expired")]);
    const [held] = await abandon(setup, "q", 60_000);
    await abandon(setup, "q", 1_000);
    expect(await read(sweeper, "q").bodies(1)).toEqual(["expired"]);
    await until(async () => (await setup.redis.hkeys(setup.keys.unacked)).join() === held);
  });

  it("waits for its own timeout too", async () => {
    const setup = rig();
    const patient = setup.open({ visibilityTimeout: "1h" });
    await patient.publish("q", 1);
    await abandon(setup, "q", 50);
    await sleep(100);
    expect(await patient.restoreVisible()).toEqual({ outcome: "empty", restored: 0 });
  });

  it("says whether it was throttled, locked out or restored something, and releases only its own mutex", async () => {
    const setup = rig();
    const { redis, keys, open } = setup;
    const sweepOnce = () => open({ visibilityTimeout: 50 }).restoreVisible();
    await open().publish("q", 1);
    await abandon(setup, "q", 50);
    await sleep(100);

    await redis.set(keys.restoreMutex, "someone");
    const transport = open({ visibilityTimeout: 50 });
    const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now());
    const both = [transport.restoreVisible(), transport.restoreVisible()];
    clock.mockRestore();
    expect(await Promise.all(both)).toEqual([
      { outcome: "locked", restored: 0 },
      { outcome: "throttled", restored: 0 },
    ]);
    expect([await redis.get(keys.restoreMutex), await redis.hlen(keys.unacked)]).toEqual(["someone", 1]);

    await redis.del(keys.restoreMutex);
    expect(await sweepOnce()).toEqual({ outcome: "restored", restored: 1 });
    expect(await sweepOnce()).toEqual({ outcome: "empty", restored: 0 });
  });

  it("lets the mutex of a stalled sweeper expire, and that sweeper does not release the next owner's", async () => {
    const { open, url, redis, keys } = rig();
    const proxy = await proxyTo(url);
    const transport = open({ url: proxy.route(url), visibilityTimeout: 50 });
    await transport.restoreVisible();
    await sleep(10);
    proxy.drop("down");
    const stalled = transport.restoreVisible();
    await until(() => redis.exists(keys.restoreMutex));
    await until(() => redis.set(keys.restoreMutex, "next", "NX"));
    proxy.heal();
    await stalled;
    expect(await redis.get(keys.restoreMutex)).toBe("next");
  });

  it("brings back a message whose pop lost its reply", async () => {
    const { open, url } = rig();
    const proxy = await proxyTo(url);
    await open().publish("cut-here", "again");
    const cut = proxy.dropReplyTo("cut-here.dead");
    const reader = read(open({ url: proxy.route(url), visibilityTimeout: 500 }), "cut-here");
    await cut;
    expect(await reader.bodies(1)).toEqual(["again"]);
    expect(reader.seen[0]).toMatchObject({ redelivered: true, deliveries: 2 });
  });

  it("ignores an earlier holder that acknowledges, requeues or dead-letters after a redelivery", async () => {
    const setup = rig();
    const { open, url, keys, redis } = setup;
    await open().publish("q", 1);
    const [stale] = await abandon(setup, "q", 50);
    await until(async () => (await open({ visibilityTimeout: 50 }).restoreVisible()).restored);
    await read(open(), "q", never).bodies(1);
    const before = await redis.hgetall(keys.unacked);

    const connection = new Connection(url);
    const late = new Ledger(connection, keys, "q", 50);
    late.acknowledge(stale);
    late.move("failed", stale);
    late.move("dead", stale, "letter");
    await late.exchange(0);
    connection.close();
    expect(Object.keys(before)).toHaveLength(1);
    expect(await redis.hgetall(keys.unacked)).toEqual(before);
    expect(await redis.exists(keys.list("q", 0), keys.deadList("q"))).toBe(0);
  });

  it("aborts the signal of a handler that is cut off from Redis, and its return acknowledges nothing", async () => {
    const { open, url } = rig();
    const proxy = await proxyTo(url);
    await open().publish("q", 1);
    const untilAborted = ({ signal, redelivered }) =>
      redelivered || new Promise((resolve) => signal.addEventListener("abort", resolve));
    const reader = read(open({ url: proxy.route(url), visibilityTimeout: 500 }), "q", untilAborted);
    await reader.bodies(1);
    proxy.drop();
    await until(() => reader.seen[0].signal.aborted);
    proxy.heal();
    expect(await reader.bodies(2)).toEqual([1, 1]);
  });

  it("restores 10,000 expired messages under load: oldest first, each at its priority and to its queue", async () => {
    const setup = rig();
    const transport = setup.open({ visibilityTimeout: 500 });
    const priorityOf = (n) => (n % 4) * 3;
    for (const queue of ["a", "b"]) {
      await Promise.all(
        range(5_000).map((n) => transport.publish(queue, `${queue}${n}`, { priority: priorityOf(n) })),
      );
      await abandon(setup, queue, 500, 5_000);
    }
    await sleep(500);
    // Each message of the load publishes the next, so it is still running when the sweeping consumer starts.
    const busy = setup.open({ visibilityTimeout: "1h" });
    const load = read(busy, "load", () => busy.publish("load", 0), { concurrency: 4 });
    await Promise.all(range(4).map(() => busy.publish("load", 0)));
    await load.bodies(20);
    read(transport, "another");
    await until(async () => (await setup.redis.llen(setup.keys.list("b", 9))) === 1_250);
    await load.consumer.stop();

    const order = range(5_000).sort((x, y) => priorityOf(x) - priorityOf(y));
    for (const queue of ["a", "b"]) {
      const lengths = await Promise.all(setup.keys.lists(queue).map((list) => setup.redis.llen(list)));
      expect(lengths).toEqual([1_250, 1_250, 1_250, 1_250]);
      const reader = read(setup.open(), queue, undefined, { concurrency: 500 });
      expect(await reader.bodies(5_000)).toEqual(order.map((n) => `${queue}${n}`));
    }
  });

  it("dead-letters a message that kills its consumer as often as the limit allows", async () => {
    const { open, url, prefix } = rig();
    const options = { url, prefix, visibilityTimeout: 500, maxDeliveries: 1 };
    await open().publish("q", "poison");
    const args = [JSON.stringify(options)];
    const child = spawnTs(new URL("../fixtures/holder.ts", import.meta.url), args);
    await child.waitForOutput("holding");
    await child.stop();
    const transport = open(options);
    const [survivor, dead] = [read(transport, "q"), read(transport, "q.dead")];
    expect(await dead.bodies(1)).toEqual(["poison"]);
    expect(survivor.seen).toEqual([]);
  });
});
