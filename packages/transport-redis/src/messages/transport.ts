import {
  type ConsumeOptions,
  type Duration,
  EvenkeelError,
  type Logger,
  limits,
  type MessageHandler,
  type Transport,
} from "@evenkeel/core";
import {
  asConfig,
  checkInteger,
  checkOptions,
  invalid,
  type Loop,
  parseDuration,
  startLoop,
  toJson,
} from "@evenkeel/core/kit";
import { Connection } from "../redis/connection.js";
import { type RedisOptions, readLogger, readServer } from "../redis/settings.js";
import { seal } from "../wire/envelope.js";
import { checkQueue } from "../wire/keys.js";
import { Consumer, type RedisConsumer } from "./consumer.js";
import { Publisher } from "./publisher.js";
import { createSweep, type RestoreResult } from "./sweep.js";

export interface RedisTransportOptions extends RedisOptions {
  /** How long a silent consumer keeps a message. A live one renews it. Default: 30 s. */
  visibilityTimeout?: Duration;
  /** A message that throws or times out this often goes to the queue `<name>.dead`. Default: 10. */
  maxDeliveries?: number;
  /** The pause before a first requeue. It doubles each time, up to a minute. Default: 20 ms. */
  retryDelay?: Duration;
  logger?: Logger;
}

export interface RedisTransport extends Transport {
  consume(queue: string, handler: MessageHandler, options?: ConsumeOptions): RedisConsumer;
  /** Puts back the messages, of any queue under the prefix, whose holders have gone silent. */
  restoreVisible(): Promise<RestoreResult>;
}

const headerBytes = 64 * 1024;

/** Acknowledged messages on Redis, in Kombu's wire format. It connects at its first use. */
export function createRedisTransport(options: RedisTransportOptions): RedisTransport {
  const settings = asConfig(() => readOptions(options));
  const { url, keys, timeoutMs, logger } = settings;
  // Apart, so that a burst of publishing cannot delay a renewal.
  const publishing = new Connection(url);
  const connection = new Connection(url);
  const publisher = new Publisher(publishing);
  const sweep = createSweep(connection, keys, timeoutMs);
  const consumers = new Set<Consumer>();
  let sweeps: Loop | undefined;
  let closing: Promise<void> | undefined;
  let closed = false;

  async function close(): Promise<void> {
    // Handlers may still publish while they finish.
    await Promise.all([...consumers].map((consumer) => consumer.stop()));
    closed = true;
    await publisher.drain();
    publishing.close();
    connection.close();
  }

  return {
    async publish(queue, body, publishOptions = {}) {
      if (closed) throw closedError();
      const given = checkOptions(publishOptions, "publish's options", ["priority", "headers"]);
      const priority = checkInteger(given.priority ?? 0, "priority", 0, 9);
      const json = toJson(body, "body", limits.inputBytes);
      if (json === undefined) throw invalid("body", "a JSON value, such as null", body);
      const envelope = seal(checkQueue(queue), { body: json, headers: readHeaders(given.headers), priority });
      await publisher.push(keys.list(queue, priority), envelope);
    },

    consume(queue, handler, consumeOptions = {}) {
      if (closing) throw closedError();
      if (typeof handler !== "function") throw invalid("handler", "a function", handler);
      const given = checkOptions(consumeOptions, "consume's options", ["concurrency"]);
      const consumer: Consumer = new Consumer({
        ...settings,
        connection,
        handler,
        queue: checkQueue(queue),
        concurrency: checkInteger(given.concurrency ?? 1, "concurrency", 1, 10_000),
        async onStopped() {
          consumers.delete(consumer);
          if (consumers.size > 0) return;
          const last = sweeps;
          sweeps = undefined;
          await last?.stop();
        },
      });
      consumers.add(consumer);
      const intervalMs = Math.min(timeoutMs / 3, 5_000);
      sweeps ??= startLoop(() => sweep().then(() => "idle"), { name: "restore sweep", intervalMs, logger });
      return { stop: (stopOptions) => consumer.stop(stopOptions) };
    },

    async restoreVisible() {
      if (closed) throw closedError();
      return sweep();
    },

    close() {
      closing ??= close();
      return closing;
    },
  };
}

function readOptions(options: RedisTransportOptions) {
  const known = ["url", "prefix", "visibilityTimeout", "maxDeliveries", "retryDelay", "logger"] as const;
  const given = checkOptions(options, "the Redis transport's options", known);
  const maxMs = 86_400_000;
  return {
    ...readServer(given),
    timeoutMs: Math.ceil(
      parseDuration(given.visibilityTimeout ?? "30s", "visibilityTimeout", { minMs: 50, maxMs }),
    ),
    maxDeliveries: checkInteger(given.maxDeliveries ?? 10, "maxDeliveries", 1),
    retryDelayMs: parseDuration(given.retryDelay ?? 20, "retryDelay", { maxMs }),
    logger: readLogger(given.logger),
  };
}

function readHeaders(headers: unknown): string {
  const json = toJson(headers, "headers", headerBytes) ?? "{}";
  if (!json.startsWith("{")) throw invalid("headers", "an object", headers);
  if (headers && (headers as { compression?: unknown }).compression) {
    const message = "headers.compression tells Kombu that the body is compressed. Use another name.";
    throw new EvenkeelError("invalid_input", message, { field: "headers.compression" });
  }
  return json;
}

const closedError = () => new EvenkeelError("unavailable", "The transport is closed. Create a new one.");
