import { atTestEnd, redisUrl, startRedis, uniqueName, until } from "@evenkeel/test-support";
import { describe, expect, it, vi } from "vitest";
import { createRedisWakeups } from "../index.js";

function open(prefix, url = redisUrl()) {
  const wakeups = createRedisWakeups({ url, prefix });
  atTestEnd(() => wakeups.close());
  return wakeups;
}

/** Counts each topic from the moment that the subscription stands, which itself wakes every listener. */
async function listen(wakeups) {
  const heard = { work: 0, cancel: 0, events: 0 };
  for (const topic of Object.keys(heard)) wakeups.subscribe(topic, () => heard[topic]++);
  await until(() => heard.work);
  return Object.assign(heard, { work: 0, cancel: 0, events: 0 });
}

describe("Redis wake-ups", () => {
  it("reach their own subscribers at once and only once, and other processes coalesced", async () => {
    const prefix = uniqueName();
    const [sender, other] = [open(prefix), open(prefix)];
    const [near, far] = await Promise.all([listen(sender), listen(other)]);
    for (let n = 0; n < 1_000; n++) sender.publish("work");
    expect(near.work).toBe(1_000);
    sender.publish("events");
    await until(() => far.events);
    expect(far).toEqual({ work: 2, cancel: 0, events: 1 });
    other.publish("cancel");
    await until(() => near.cancel);
    expect(near).toEqual({ work: 1_000, cancel: 1, events: 1 });
  });

  it("let no channel cross between two prefixes or two databases", async () => {
    const prefix = uniqueName();
    const [mine, twin] = [open(prefix), open(prefix)];
    const heard = await listen(mine);
    for (const stranger of [open(`${prefix}x`), open(prefix, new URL("/1", redisUrl()).href)]) {
      stranger.publish("work");
      await stranger.close();
    }
    twin.publish("events");
    await twin.close();
    await until(() => heard.events);
    expect(heard.work).toBe(0);
  });

  it("survive a listener that throws, and forget one that unsubscribed", () => {
    const wakeups = open(uniqueName());
    const [kept, dropped] = [vi.fn(), vi.fn()];
    wakeups.subscribe("work", () => JSON.parse(""));
    wakeups.subscribe("work", kept);
    wakeups.subscribe("work", dropped)();
    wakeups.publish("work");
    expect([kept.mock.calls.length, dropped.mock.calls.length]).toEqual([1, 0]);
  });

  it("G8: keep quiet while Redis is down, and wake every listener when it returns", async () => {
    const server = await startRedis();
    atTestEnd(() => server.stop());
    const printed = vi.spyOn(console, "error");
    const sender = open("w:", server.url);
    const heard = await listen(open("w:", server.url));
    await server.halt({ empty: true });
    sender.publish("work");
    await server.start();
    await until(() => heard.cancel);
    await until(() => {
      sender.publish("events");
      return heard.events > heard.cancel;
    });
    expect(printed).not.toHaveBeenCalled();
  });
});
