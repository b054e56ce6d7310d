import type { Logger, Sink, Store } from "@evenkeel/core";
import { messageOf, show, startLoop } from "@evenkeel/core/kit";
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
