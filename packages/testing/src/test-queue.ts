import { AsyncLocalStorage } from "node:async_hooks";
import { type Client, createClient } from "@evenkeel/client";
import { type Duration, EvenkeelError, type Logger } from "@evenkeel/core";
import { parsePreemptAfter } from "@evenkeel/core/internal";
import {
  asConfig,
  checkInteger,
  checkOptions,
  parseDuration,
  parseInstant,
  silentLogger,
} from "@evenkeel/core/kit";
import type { Handler, Middleware } from "@evenkeel/worker";
import { Rig } from "./rig.js";

/** The real scheduler and a real worker, on a database in memory. Jobs start only during `drain` and `advance`. */
export async function createTestQueue(options: TestQueueOptions): Promise<TestQueue> {
  const { startMs, ...settings } = asConfig(() => check(options));
  const inHandler = new AsyncLocalStorage<true>();
  const rig = await Rig.open({
    ...settings,
    startMs: startMs ?? Date.now(),
    around: (run) => inHandler.run(true, run),
  });
  const { database } = rig;
  const client = createClient({ store: database.store, logger: settings.logger });
  let last: Promise<unknown> = Promise.resolve();
  let closing: Promise<void> | undefined;

  async function pass(spanMs: number): Promise<void> {
    // Code under test that asks for `runAt: new Date()` means "now".
    const endMs = Math.max(database.nowMs(), startMs ?? Date.now()) + spanMs;
    await rig.drain();
    while (database.nowMs() < endMs) {
      await database.moveTo(Math.min(endMs, database.nowMs() + Math.max(1, Math.ceil(rig.nextDueMs))));
      await rig.drain();
    }
  }

  /** Calls take turns, so the clock never moves under a running job. */
  async function inTurn(spanMs: number): Promise<void> {
    if (inHandler.getStore()) {
      throw new EvenkeelError(
        "conflict",
        "A handler cannot call drain or advance, which wait for it to end.",
      );
    }
    const turn = last.then(() => pass(spanMs));
    last = turn.catch(() => {});
    await turn;
  }

  async function close(): Promise<void> {
    await rig.stop(last);
    await client.close();
    await database.close();
  }

  return {
    client,
    now: () => new Date(database.nowMs()),
    drain: () => inTurn(0),
    advance: async (duration) => inTurn(parseDuration(duration, "duration")),
    close() {
      closing ??= close();
      return closing;
    },
  };
}

export interface TestQueueOptions {
  handlers: readonly Handler[];
  /** Runs around every handler, as in a worker. */
  middleware?: readonly Middleware[];
  /** How many jobs run at once. Default: 1, which makes their order repeatable. */
  slots?: number;
  /** How long an attempt runs, in real time, before it may give way to another tenant. Default: false, for never. */
  preemptAfter?: Duration | false;
  /** Where the clock starts. Default: the real time, which it then never trails after a `drain` or an `advance`. */
  now?: Date | string;
  /** Default: silent. */
  logger?: Logger;
}

export interface TestQueue {
  /** Give it to the code under test. */
  readonly client: Client;
  /** The queue's time. `Date.now()` does not follow it. */
  now(): Date;
  /** Runs jobs of every queue and size, and those that they submit, until none can run at this time. */
  drain(): Promise<void>;
  /** Moves the clock forward, and drains at every delay, retry and schedule tick on the way. */
  advance(duration: Duration): Promise<void>;
  /** Stops running jobs and frees the database. */
  close(): Promise<void>;
}

function check(options: TestQueueOptions) {
  checkOptions(options, "the test queue's options", [
    "handlers",
    "middleware",
    "slots",
    "preemptAfter",
    "now",
    "logger",
  ]);
  const { handlers, middleware, slots = 1, now, logger = silentLogger } = options;
  return {
    handlers,
    middleware,
    slots: checkInteger(slots, "slots", 1, 1_000),
    preemptAfter: parsePreemptAfter(options.preemptAfter ?? false) ?? (false as const),
    startMs: now === undefined ? undefined : parseInstant(now, "now"),
    logger,
  };
}
