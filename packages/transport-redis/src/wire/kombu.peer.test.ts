import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { atTestEnd, until } from "@evenkeel/test-support";
import { describe, expect, it } from "vitest";
import { eventWith, never, read, rig } from "../fixtures/rig.js";
import { createRedisSink } from "../index.js";

// Debian's python3-kombu and python3-redis install for the system's Python.
const python = "/usr/bin/python3";
const script = fileURLToPath(new URL("../fixtures/kombu-peer.py", import.meta.url));

async function kombu({ url, prefix }, ...args) {
  const { stdout } = await promisify(execFile)(python, [script, url, prefix, ...args]);
  return stdout && JSON.parse(stdout);
}

describe("the real Kombu", () => {
  it("consumes what we publish, by priority", async () => {
    const setup = rig();
    const transport = setup.open();
    await transport.publish("q", "last", { priority: 8 });
    await transport.publish("q", { text: "é🙂", list: [] }, { headers: { trace: "t" } });
    expect(await kombu(setup, "consume", "q", "2")).toEqual([
      { body: { text: "é🙂", list: [] }, headers: { trace: "t" }, priority: 0, redelivered: false },
      { body: "last", headers: {}, priority: 8, redelivered: false },
    ]);
    expect(await setup.redis.exists(setup.keys.kombuUnacked, ...setup.keys.lists("q"))).toBe(0);
  });

  it("publishes to our consumers, and a pickle is dead-lettered unread", async () => {
    const setup = rig();
    await kombu(setup, "publish");
    const transport = setup.open();
    const reader = read(transport, "q");
    const text = { text: "é🙂", list: [] };
    expect(await reader.bodies(6)).toEqual([text, "plain", Buffer.from([255, 0]), [1], { n: 4 }, { n: 9 }]);
    expect(reader.seen[0].headers).toEqual({ trace: "t" });
    const dead = read(transport, "q.dead");
    await dead.bodies(1);
    expect(dead.seen[0].headers["x-dead-reason"]).toContain("content type");
  });

  it("reads a message that we put back, and we keep counting after it requeues it", async () => {
    const setup = rig();
    const transport = setup.open();
    await transport.publish("q", [1]);
    const first = read(transport, "q", never);
    await first.bodies(1);
    await first.consumer.stop({ grace: 0 });
    expect(await kombu(setup, "consume", "q", "1", "requeue")).toMatchObject([
      { body: [1], redelivered: true },
    ]);
    const second = read(transport, "q", ({ deliveries }) => deliveries > 2 || Promise.reject(new Error()));
    await second.bodies(2);
    expect(second.seen.map(({ deliveries }) => deliveries)).toEqual([2, 3]);
  });

  it("consumes the sink's events, and one that it holds does not count as consumed", async () => {
    const setup = rig();
    const { url, prefix } = setup;
    const sink = createRedisSink({ url, prefix });
    atTestEnd(() => sink.close());
    const events = ["1", "2"].map(eventWith);
    let { memo } = await sink.deliver(events, undefined, { after: "0", through: "2", memo: null });
    const tick = async () => {
      ({ memo } = await sink.deliver([], undefined, { after: "2", through: "2", memo }));
      return memo;
    };
    expect(await kombu(setup, "consume", "events", "1")).toMatchObject([
      { body: { id: "1", at: "1970-01-01T00:00:00.000Z" }, headers: { "x-event-id": "1" } },
    ]);
    const holder = spawn(python, [script, url, prefix, "consume", "events", "1", "hold"]);
    atTestEnd(() => holder.kill("SIGKILL"));
    await once(holder.stdout, "data");
    await until(async () => (await tick()) !== "0");
    await sleep(800);
    expect(await tick()).toBe("1");
  });
});
