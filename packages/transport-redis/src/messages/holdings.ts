import { EvenkeelError } from "@evenkeel/core";
import type { Connection } from "../redis/connection.js";
import type { Keys } from "../wire/keys.js";
import { renew } from "./scripts.js";

export interface Delivery {
  tag: string;
  controller: AbortController;
  /** When the request that last started its timeout was sent. */
  renewedMs: number;
}

/** The deliveries that one consumer keeps alive, oldest first. */
export class Holdings {
  readonly #held = new Map<string, Delivery>();
  readonly #connection: Connection;
  readonly #keys: string[];
  readonly #timeoutMs: number;

  constructor(connection: Connection, keys: Keys, timeoutMs: number) {
    this.#connection = connection;
    this.#keys = [keys.unacked, keys.unackedIndex];
    this.#timeoutMs = timeoutMs;
  }

  add(tag: string, renewedMs: number): Delivery {
    const delivery = { tag, controller: new AbortController(), renewedMs };
    this.#held.set(tag, delivery);
    return delivery;
  }

  /** False when the delivery was already lost or given up. */
  remove(tag: string): boolean {
    return this.#held.delete(tag);
  }

  async renew(): Promise<void> {
    const deliveries = [...this.#held.values()];
    if (deliveries.length === 0) return;
    const sentMs = performance.now();
    const gone = await this.#connection.script<string[]>(renew, this.#keys, [...this.#held.keys()]);
    for (const delivery of deliveries) delivery.renewedMs = sentMs;
    for (const tag of gone)
      this.#abort(tag, "timeout", "Redis no longer holds the message for this consumer.");
  }

  /** Gives up what a sweep may take by now. This needs no answer from Redis, which may be why none came. */
  expire(): void {
    const cutoffMs = performance.now() - this.#timeoutMs;
    for (const { tag, renewedMs } of this.#held.values()) {
      if (renewedMs <= cutoffMs)
        this.#abort(tag, "timeout", "The message was not renewed within visibilityTimeout.");
    }
  }

  /** Gives up everything, and returns the tags. */
  surrender(): string[] {
    const tags = [...this.#held.keys()];
    for (const tag of tags) this.#abort(tag, "unavailable", "The consumer has stopped.");
    return tags;
  }

  #abort(tag: string, code: "timeout" | "unavailable", message: string): void {
    const delivery = this.#held.get(tag);
    this.#held.delete(tag);
    delivery?.controller.abort(new EvenkeelError(code, message));
  }
}
