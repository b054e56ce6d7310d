import type { JobEvent } from "../jobs/event.js";

/** Somewhere that the relay sends every event to, at least once. */
export interface Sink {
  /** Names the sink's durable cursor. */
  readonly name: string;
  /** The most events in one `deliver`. */
  readonly batchSize?: number;
  /** Resolves once all the events are safe. After a rejection the same events come again. */
  deliver(events: readonly JobEvent[], signal: AbortSignal): Promise<void>;
}
