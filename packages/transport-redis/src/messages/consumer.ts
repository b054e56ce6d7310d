import { setTimeout as sleep } from "node:timers/promises";
import type { Duration, Logger, MessageConsumer, MessageHandler } from "@evenkeel/core";
import { checkOptions, type Loop, messageOf, parseDuration, show, startLoop } from "@evenkeel/core/kit";
import type { Connection } from "../redis/connection.js";
import { type Opened, open, sealExhausted, sealMalformed } from "../wire/envelope.js";
import type { Keys } from "../wire/keys.js";
import { type Delivery, Holdings } from "./holdings.js";
import { Ledger } from "./ledger.js";
import { Watcher } from "./watcher.js";

export interface RedisConsumer extends MessageConsumer {
  /** Gives running handlers `grace` (default: 2 s), then aborts the rest and puts their messages back in order. */
  stop(options?: { grace?: Duration }): Promise<void>;
}

export interface ConsumerSettings {
  url: string;
  connection: Connection;
  keys: Keys;
  queue: string;
  handler: MessageHandler;
  concurrency: number;
  timeoutMs: number;
  maxDeliveries: number;
  retryDelayMs: number;
  logger: Logger;
  onStopped(): Promise<void>;
}

const maxRetryDelayMs = 60_000;

/** Holds at most `concurrency` messages of one queue, each in a running handler. */
export class Consumer implements RedisConsumer {
  readonly #settings: ConsumerSettings;
  readonly #holdings: Holdings;
  readonly #ledger: Ledger;
  readonly #watcher: Watcher;
  readonly #pops: Loop;
  readonly #renewals: Loop;
  readonly #expiry: NodeJS.Timeout;
  /** Held for the stop to put back, though no handler has them. */
  readonly #parked = new Map<string, "failed" | "unseen">();
  /** Ends the pauses before requeues. */
  readonly #pauses = new Set<() => void>();
  #running = 0;
  #onQuiet: (() => void) | undefined;
  #stopped: Promise<void> | undefined;

  constructor(settings: ConsumerSettings) {
    const { url, connection, keys, queue, timeoutMs, logger } = settings;
    this.#settings = settings;
    this.#holdings = new Holdings(connection, keys, timeoutMs);
    this.#ledger = new Ledger(connection, keys, queue, timeoutMs);
    this.#watcher = new Watcher(url, keys.lists(queue), () => this.#pops.wake());
    const name = `consumer of ${show(queue)}`;
    this.#pops = startLoop(() => this.#pop(), { name, intervalMs: 60_000, maxBackoffMs: 1_000, logger });
    this.#renewals = startLoop(() => this.#holdings.renew().then(() => "idle"), {
      name: `renewal by the ${name}`,
      intervalMs: timeoutMs / 4,
      maxBackoffMs: timeoutMs / 8,
      logger,
    });
    this.#expiry = setInterval(() => this.#holdings.expire(), timeoutMs / 10);
  }

  async stop(options: { grace?: Duration } = {}): Promise<void> {
    const { grace = "2s" } = checkOptions(options, "stop's options", ["grace"]);
    const graceMs = parseDuration(grace, "grace", { maxMs: 86_400_000 });
    this.#stopped ??= this.#stop(graceMs);
    await this.#stopped;
  }

  async #pop(): Promise<"more" | "idle"> {
    const freeSlots = this.#stopped ? 0 : this.#settings.concurrency - this.#running;
    if (freeSlots === 0 && this.#ledger.size === 0) return "idle";
    const sentMs = performance.now();
    const { taken, drained } = await this.#ledger.exchange(freeSlots);
    for (const { tag, text } of taken) {
      const delivery = this.#holdings.add(tag, sentMs);
      if (this.#stopped) this.#parked.set(tag, "unseen");
      else void this.#serve(delivery, text);
    }
    if (drained) this.#watcher.arm();
    return this.#ledger.size > 0 || (!drained && taken.length < freeSlots) ? "more" : "idle";
  }

  async #serve(delivery: Delivery, text: string): Promise<void> {
    const { queue, maxDeliveries, logger } = this.#settings;
    this.#running += 1;
    try {
      const message = open(text);
      if ("malformed" in message) await this.#buryMalformed(delivery.tag, message.malformed);
      else if (message.failures < maxDeliveries) await this.#handle(delivery, message, text);
      else {
        const reason = `not acknowledged in ${message.deliveries} deliveries`;
        this.#bury(delivery.tag, reason, sealExhausted(text, queue, reason));
      }
    } catch (error) {
      this.#holdings.remove(delivery.tag);
      logger.warn({ queue, error: messageOf(error) }, "a message could not be settled, and will be restored");
    }
    this.#running -= 1;
    if (this.#running === 0) this.#onQuiet?.();
    this.#pops.wake();
  }

  async #handle({ tag, controller }: Delivery, message: Opened, text: string): Promise<void> {
    const { queue, handler, maxDeliveries, retryDelayMs, logger } = this.#settings;
    const { body, headers, failures } = message;
    const deliveries = message.deliveries + 1;
    try {
      await handler({
        body,
        headers,
        deliveries,
        redelivered: deliveries > 1,
        // A signal is costly to make, and most handlers never look.
        get signal() {
          return controller.signal;
        },
      });
      // A handler that was aborted may have returned for that reason alone, which acknowledges nothing.
      if (this.#holdings.remove(tag)) this.#ledger.acknowledge(tag);
    } catch (error) {
      if (controller.signal.aborted) return;
      if (failures + 1 >= maxDeliveries) {
        const reason = `failed in ${deliveries} deliveries`;
        return this.#bury(
          tag,
          reason,
          sealExhausted(text, queue, `${reason}: ${messageOf(error).slice(0, 500)}`),
        );
      }
      logger.debug({ queue, deliveries }, "a handler threw, and its message will be requeued");
      // The slot stays taken, so a handler whose own database is down does not burn through the queue.
      await this.#pause(
        Math.min(retryDelayMs * 2 ** Math.min(failures, 30), Math.max(retryDelayMs, maxRetryDelayMs)),
      );
      if (this.#stopped) this.#parked.set(tag, "failed");
      else if (this.#holdings.remove(tag)) this.#ledger.move("failed", tag);
    }
  }

  async #pause(ms: number): Promise<void> {
    if (ms === 0 || this.#stopped) return;
    await new Promise<void>((resolve) => {
      const end = () => {
        clearTimeout(timer);
        this.#pauses.delete(end);
        resolve();
      };
      const timer = setTimeout(end, ms);
      this.#pauses.add(end);
    });
  }

  async #buryMalformed(tag: string, reason: string): Promise<void> {
    const { connection, keys, queue } = this.#settings;
    // Read again as bytes: the pop's reply was decoded as UTF-8, which it may not be.
    const entry = await connection.run((redis) => redis.hgetBuffer(keys.unacked, tag));
    if (entry) this.#bury(tag, reason, sealMalformed(entry.subarray(entry.indexOf(0) + 1), queue, reason));
  }

  #bury(tag: string, reason: string, deadLetter: string): void {
    if (!this.#holdings.remove(tag)) return;
    this.#ledger.move("dead", tag, deadLetter);
    this.#settings.logger.warn(
      { queue: this.#settings.queue, reason },
      "a message goes to the dead-letter queue",
    );
  }

  async #stop(graceMs: number): Promise<void> {
    const { queue, logger, onStopped } = this.#settings;
    this.#watcher.close();
    for (const end of this.#pauses) end();
    if (this.#running > 0) {
      const quiet = new AbortController();
      this.#onQuiet = () => quiet.abort();
      await sleep(graceMs, undefined, { signal: quiet.signal }).catch(() => {});
    }
    await Promise.all([this.#pops.stop(), this.#renewals.stop()]);
    clearInterval(this.#expiry);
    // Each goes to the front of its list, so the newest goes first.
    for (const tag of this.#holdings.surrender().reverse())
      this.#ledger.move(this.#parked.get(tag) ?? "returned", tag);
    try {
      while (this.#ledger.size > 0) await this.#ledger.exchange(0);
    } catch (error) {
      const fields = { queue, messages: this.#ledger.size, error: messageOf(error) };
      logger.warn(fields, "a consumer stopped without Redis; its messages return after visibilityTimeout");
    }
    await onStopped();
  }
}
