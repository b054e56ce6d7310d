import { EvenkeelError, type Logger, type Sink, type Store } from "@evenkeel/core";
import { asConfig, checkInteger, checkName, invalid, messageOf, show, startLoop } from "@evenkeel/core/kit";
import { SinkFeed } from "./sink-feed.js";

export interface RelayOptions {
  store: Pick<Store, "sinks" | "outbox" | "wakeups">;
  sinks: readonly Sink[];
  /** This replica's id. */
  owner: string;
  /** How long a dead replica keeps its sinks from the others. */
  leaseMs: number;
  logger: Logger;
}

const pollMs = 1_000;
const maxBackoffMs = 10_000;

/** Sends the outbox to each sink. Sinks share nothing, and none holds a connection while it delivers. */
export function startRelay(options: RelayOptions): { stop(): Promise<void> } {
  checkSinks(options.sinks);
  const stops = options.sinks.map((sink) => serve(sink, options));
  let stopped: Promise<unknown> | undefined;
  return {
    async stop() {
      stopped ??= Promise.all(stops.map((stop) => stop()));
      await stopped;
    },
  };
}

function serve(sink: Sink, { store, owner, leaseMs, logger }: RelayOptions): () => Promise<void> {
  const feed = new SinkFeed(sink, { store, owner, leaseMs, logger });
  const name = `relay to ${show(sink.name)}`;
  const deliveries = startLoop((signal) => feed.deliver(signal), {
    name,
    intervalMs: pollMs,
    maxBackoffMs,
    logger,
  });
  // A loop of its own, so that neither a slow delivery nor a back-off lets the claim run out.
  const claimMs = Math.min(leaseMs / 3, 2_000);
  const claims = startLoop(
    async () => {
      if (await feed.claim()) deliveries.wake();
      return "idle";
    },
    { name: `claim on the ${name}`, intervalMs: claimMs, maxBackoffMs: claimMs, logger },
  );
  const unsubscribe = store.wakeups.subscribe("events", deliveries.wake);

  return async () => {
    unsubscribe();
    await Promise.all([claims.stop(), deliveries.stop()]);
    await feed.release().catch((error: unknown) => {
      logger.debug({ sink: sink.name, error: messageOf(error) }, "a sink's claim is left to expire");
    });
  };
}

/** Refuses, with `invalid_config`, sinks that could not be served. */
export function checkSinks(sinks: readonly Sink[]): void {
  asConfig(() => {
    if (!Array.isArray(sinks)) throw invalid("sinks", "an array of sinks", sinks);
    const names = new Set<string>();
    sinks.forEach((sink: Sink, index) => {
      const field = `sinks[${index}]`;
      if (typeof sink?.deliver !== "function") throw invalid(field, "an object with a deliver method", sink);
      if (sink.batchSize !== undefined) checkInteger(sink.batchSize, `${field}.batchSize`, 1, 10_000);
      if (names.has(checkName(sink.name, `${field}.name`))) {
        const message = `Two sinks are named ${show(sink.name)}, and would share a cursor. Rename one.`;
        throw new EvenkeelError("invalid_config", message, { field: `${field}.name` });
      }
      names.add(sink.name);
    });
  });
}
