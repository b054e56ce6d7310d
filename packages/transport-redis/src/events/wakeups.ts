import { randomUUID } from "node:crypto";
import type { WakeTopic, Wakeups } from "@evenkeel/core";
import { asConfig, checkOptions, wakeTopics } from "@evenkeel/core/kit";
import { Connection, silenceMs } from "../redis/connection.js";
import { type RedisOptions, readServer } from "../redis/settings.js";

export type RedisWakeupsOptions = RedisOptions;

/** The first hint goes at once. Those that follow within this time go as one. */
const coalesceMs = 5;

/** Wake-ups over pub/sub, for databases with no LISTEN. While Redis is down they are dropped, and polling serves. */
export function createRedisWakeups(options: RedisWakeupsOptions): Wakeups & { close(): Promise<void> } {
  const { url, keys } = asConfig(() =>
    readServer(checkOptions(options, "the Redis wake-ups' options", ["url", "prefix"])),
  );
  const sender = new Connection(url);
  const receiver = new Connection(url);
  const channel = keys.wakeChannel(sender.redis.options.db ?? 0);
  const self = randomUUID();
  const listeners = new Set<{ topic: WakeTopic; listener: () => void }>();
  const unsent = new Set<WakeTopic>();
  let sending: Promise<void> | undefined;
  let checks: NodeJS.Timeout | undefined;
  let closed = false;

  function hear(topics: readonly string[]): void {
    for (const { topic, listener } of [...listeners]) {
      try {
        if (topics.includes(topic)) listener();
      } catch {
        // A hint's publisher is not at fault, and the other listeners must still hear it.
      }
    }
  }

  async function send(): Promise<void> {
    while (unsent.size > 0) {
      const message = [self, ...unsent].join(" ");
      unsent.clear();
      await sender.redis.publish(channel, message).catch(() => {});
      if (!closed) await new Promise((resolve) => setTimeout(resolve, coalesceMs));
    }
    sending = undefined;
  }

  const listen = () => receiver.redis.subscribe(channel);
  // Whatever was published before the subscription began is lost, so every listener looks for itself.
  receiver.redis.on("ready", () =>
    listen().then(
      () => hear(wakeTopics),
      () => {},
    ),
  );
  receiver.redis.on("message", (_channel: string, message: string) => {
    const [from, ...topics] = message.split(" ");
    if (from !== self) hear(topics);
  });

  return {
    publish(topic) {
      hear([topic]);
      if (closed) return;
      unsent.add(topic);
      sending ??= send();
    },
    subscribe(topic, listener) {
      const entry = { topic, listener };
      listeners.add(entry);
      if (!checks && !closed) {
        receiver.redis.connect().catch(() => {});
        // Subscribing again changes nothing but needs a reply, which exposes a connection that has gone deaf.
        checks = setInterval(() => listen().catch(() => {}), silenceMs).unref();
      }
      return () => void listeners.delete(entry);
    },
    async close() {
      closed = true;
      clearInterval(checks);
      receiver.close();
      // A script that submits and exits should still wake the dispatchers, but not wait on a dead Redis.
      await Promise.race([sending, new Promise((resolve) => setTimeout(resolve, 500).unref())]);
      sender.close();
    },
  };
}
