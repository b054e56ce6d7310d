import type { Connection } from "../redis/connection.js";

interface Batch {
  envelopes: string[];
  length: number;
  sent: Promise<void>;
}

const batchMessages = 1_000;
const batchLength = 1024 * 1024;

/** Sends what is published to one list in one turn of the event loop as one command. Nothing waits on a timer. */
export class Publisher {
  readonly #connection: Connection;
  readonly #open = new Map<string, Batch>();
  readonly #pending = new Set<Promise<void>>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  push(list: string, envelope: string): Promise<void> {
    const batch = this.#open.get(list) ?? this.#begin(list);
    batch.envelopes.push(envelope);
    batch.length += envelope.length;
    if (batch.envelopes.length >= batchMessages || batch.length >= batchLength) this.#open.delete(list);
    return batch.sent;
  }

  async drain(): Promise<void> {
    await Promise.allSettled(this.#pending);
  }

  #begin(list: string): Batch {
    const envelopes: string[] = [];
    const send = async () => {
      await new Promise((resolve) => process.nextTick(resolve));
      if (this.#open.get(list) === batch) this.#open.delete(list);
      try {
        await this.#connection.run((redis) => redis.lpush(list, ...envelopes));
      } finally {
        this.#pending.delete(batch.sent);
      }
    };
    const batch: Batch = { envelopes, length: 0, sent: send() };
    this.#open.set(list, batch);
    this.#pending.add(batch.sent);
    return batch;
  }
}
