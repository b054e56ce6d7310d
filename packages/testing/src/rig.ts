import { setTimeout as sleep } from "node:timers/promises";
import { EvenkeelError, type Logger } from "@evenkeel/core";
import { createDispatcher, type Dispatcher } from "@evenkeel/dispatcher";
import { createWorker, type Handler, type Middleware, type Worker } from "@evenkeel/worker";
import { HeldStore } from "./held-store.js";
import { openTestDatabase } from "./test-database.js";

interface RigOptions {
  handlers: readonly Handler[];
  middleware: readonly Middleware[] | undefined;
  slots: number;
  startMs: number;
  preemptAfter: number | false;
  logger: Logger;
  /** Wraps each run of a handler. */
  around<T>(run: () => Promise<T>): Promise<T>;
}

/** Long enough for a stop in a debugger. */
const lease = "1h";
const recheckMs = 100;

/** A database, a dispatcher and a worker, and the knowledge of when they are at rest. */
export class Rig {
  database!: Awaited<ReturnType<typeof openTestDatabase>>;
  #held!: HeldStore;
  #dispatcher!: Dispatcher;
  readonly #worker: Worker;
  readonly #slots: number;
  #isStopping = false;

  static async open(options: RigOptions): Promise<Rig> {
    const { startMs, preemptAfter, logger } = options;
    // First, so that bad handlers are refused before the slow part.
    const rig = new Rig(options);
    rig.database = await openTestDatabase(startMs, logger);
    try {
      rig.#held = new HeldStore(rig.database.store);
      rig.#dispatcher = createDispatcher({
        store: rig.#held.store,
        lease,
        pollInterval: lease,
        preemptAfter,
        logger,
      });
      await rig.#dispatcher.start();
      await rig.#worker.start();
      return rig;
    } catch (error) {
      await rig.#dispatcher?.stop();
      await rig.database.close();
      throw error;
    }
  }

  private constructor({ handlers, middleware, slots, logger, around }: RigOptions) {
    this.#slots = slots;
    this.#worker = createWorker({
      dispatcher: { connect: (peer) => this.#dispatcher.connect(peer) },
      size: "lg",
      handlers,
      middleware,
      slots,
      logger,
      tracing: { inject: () => undefined, run: (_, handler) => around(handler) },
    });
  }

  get nextDueMs(): number {
    return this.#held.nextDueMs;
  }

  async drain(): Promise<void> {
    try {
      for (;;) {
        if (this.#isStopping) throw new EvenkeelError("unavailable", "The test queue is closed.");
        const wasIdle = this.#isIdle();
        const { moves } = this.#held;
        this.#held.openQueues = await this.#queueNames();
        await this.#dispatcher.runOnce();
        // At rest means that a whole pass, with every slot on offer and every report in, started nothing.
        const hasReports = this.#dispatcher.stats().waitingReports > 0;
        if (wasIdle && this.#isIdle() && !hasReports && this.#held.moves === moves) return;
        // Not for ever: a handler may be waiting for a job in a queue that is not open yet.
        for (let waitedMs = 0; waitedMs < recheckMs && !this.#isIdle(); waitedMs++) await sleep(1);
      }
    } finally {
      this.#held.openQueues = [];
    }
  }

  /** `draining` settles when the drain in progress, if any, has given up. */
  async stop(draining: Promise<unknown>): Promise<void> {
    this.#isStopping = true;
    await draining;
    await this.#worker.stop({ grace: 0 });
    await this.#dispatcher.stop();
  }

  // A worker offers a slot again only after it has reported the job that held it.
  #isIdle(): boolean {
    return this.#dispatcher.stats().credits === this.#slots;
  }

  async #queueNames(): Promise<string[]> {
    const lanes = await this.database.store.insight.lanes();
    return [...new Set(lanes.map(({ queue }) => queue))];
  }
}
