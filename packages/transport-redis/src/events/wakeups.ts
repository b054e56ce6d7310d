import { randomUUID } from "node:crypto";
import type { Logger, WakeTopic, Wakeups } from "@evenkeel/core";
import { asConfig, checkOptions, isOutage, messageOf, wakeTopics } from "@evenkeel/core/kit";
import { Connection, silenceMs } from "../redis/connection.js";
import { type RedisOptions, readLogger, readServer } from "../redis/settings.js";

export interface RedisWakeupsOptions extends RedisOptions {
  /** Hears when Redis refuses the login, the database or the channel. */
  logger?: Logger;
}

export interface RedisWakeups extends Wakeups {
  /** Resolves if Redis lets this user publish and subscribe. Rejects with `unavailable` while it is down. */
  check(): Promise<void>;
  close(): Promise<void>;
}

/** The first hint goes at once. Those that follow within this time go as one. */
const coalesceMs = 5;

/** Wake-ups over pub/sub, for databases with no LISTEN. While Redis is down they are dropped, and polling serves. */
export function createRedisWakeups(options: RedisWakeupsOptions): RedisWakeups {
  const { url, keys, logger } = asConfig(() => {
    const given = checkOptions(options, "the Redis wake-ups' options", ["url", "prefix", "logger"]);
    return { ...readServer(given), logger: readLogger(given.logger) };
  });
  const sender = new Connection(url);
  const receiver = new Connection(url);
  const channel = keys.wakeChannel(sender.redis.options.db ?? 0);
  const self = randomUUID();
  const listeners = new Set<{ topic: WakeTopic; listener: () => void }>();
  const unsent = new Set<WakeTopic>();
  let sending: Promise<void> | undefined;
  let checks: NodeJS.Timeout | undefined;
  let closed = false;
  const refusals = new Set<string>();

  /** An outage passes by itself. A refusal would leave every process polling for ever, so each is logged once. */
  function report(error: unknown): void {
    const message = messageOf(error);
    if (isOutage(error) || refusals.has(message)) return;
    refusals.add(message);
    logger.error({ channel, error: message }, "Redis refuses wake-ups, so new work waits for a poll");
  }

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
      await sender.run((redis) => redis.publish(channel, message)).catch(report);
      if (!closed) await new Promise((resolve) => setTimeout(resolve, coalesceMs));
    }
    sending = undefined;
  }

  const listen = () => receiver.run((redis) => redis.subscribe(channel));
  // Whatever was published before the subscription began is lost, so every listener looks for itself.
  receiver.redis.on("ready", () => listen().then(() => hear(wakeTopics), report));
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
        // The first command connects.
        listen().catch(report);
        // Subscribing again changes nothing but needs a reply, which exposes a connection that has gone deaf.
        checks = setInterval(() => listen().catch(report), silenceMs).unref();
      }
      return () => void listeners.delete(entry);
    },
    async check() {
      // A message with no topic wakes nobody.
      await Promise.all([sender.run((redis) => redis.publish(channel, self)), listen()]);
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
