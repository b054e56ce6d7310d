import { Connection, silenceMs } from "../redis/connection.js";

/**
 * Wakes an idle consumer when one of its lists has a message. Kombu announces nothing, so this blocks on the lists
 * themselves. BLMOVE from a list's end to the same end waits without taking, but on one list per connection.
 */
export class Watcher {
  readonly #watches: { list: string; connection: Connection; waiting: boolean }[];
  readonly #wake: () => void;
  #closed = false;

  constructor(url: string, lists: readonly string[], wake: () => void) {
    this.#watches = lists.map((list) => ({ list, connection: new Connection(url), waiting: false }));
    this.#wake = wake;
  }

  /** Call after finding the lists empty. A message that came in between wakes the consumer at once. */
  arm(): void {
    for (const watch of this.#watches) {
      if (watch.waiting || this.#closed) continue;
      watch.waiting = true;
      void this.#wait(watch.connection, watch.list).then(() => {
        watch.waiting = false;
        if (!this.#closed) this.#wake();
      });
    }
  }

  close(): void {
    this.#closed = true;
    for (const { connection } of this.#watches) connection.close();
  }

  async #wait({ redis }: Connection, list: string): Promise<void> {
    try {
      // The timeout proves that the connection still lives.
      let found: string | null = null;
      while (found === null && !this.#closed)
        found = await redis.blmove(list, list, "RIGHT", "RIGHT", silenceMs / 2_000);
    } catch {
      // The consumer's next pop reports an outage. If only this command fails, the pause turns it into polling.
      await new Promise((resolve) => setTimeout(resolve, 250).unref());
    }
  }
}
