import type { OutboxStore } from "../../ports/store.js";

type Page = Awaited<ReturnType<OutboxStore["read"]>>;

/** The most events that a stream is handed at once. A reader that has stalled holds on to that many. */
export const batchEvents = 500;
const keptPages = 32;
const keptMs = 2_000;

/** The outbox for streams that are catching up. Those that pass the same events at about the same time share a read. */
export class SharedPages {
  readonly #outbox: OutboxStore;
  readonly #pages = new Map<string, Promise<Page>>();

  constructor(outbox: OutboxStore) {
    this.#outbox = outbox;
  }

  /** `isShared` says that the page cost no read of its own. */
  async read(after: string): Promise<Page & { isShared: boolean }> {
    const known = this.#pages.get(after);
    return { ...(await (known ?? this.#start(after))), isShared: known !== undefined };
  }

  #start(after: string): Promise<Page> {
    // Pages end at round numbers, so streams that began at different events ask for the same ones from then on.
    const page = this.#outbox.read(after, batchEvents - Number(BigInt(after) % BigInt(batchEvents)));
    if (this.#pages.size >= keptPages) this.#pages.delete(this.#pages.keys().next().value ?? "");
    this.#pages.set(after, page);
    const forget = () => this.#pages.get(after) === page && this.#pages.delete(after);
    // The last page is still growing, so only a full one is worth keeping.
    page.then(({ more }) => (more ? setTimeout(forget, keptMs).unref() : forget()), forget);
    return page;
  }
}
