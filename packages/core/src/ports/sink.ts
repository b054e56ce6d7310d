import type { JobEvent } from "../jobs/event.js";
import type { SinkPosition } from "./store.js";

/** Somewhere that the relay sends every event to, at least once. */
export interface Sink {
  /** Names the sink's durable cursor. */
  readonly name: string;
  /** The most events in one `deliver`. Default: 1,000. */
  readonly batchSize?: number;
  /** The far end can lose what it took, so `deliver` is also called with no events, about once a second. */
  readonly volatile?: boolean;
  /**
   * Resolves once all the events are safe. After a rejection the same events come again. A sink that returns a
   * position has it stored in place of `span.through`: an earlier cursor asks for a replay.
   */
  deliver(
    events: readonly JobEvent[],
    signal: AbortSignal,
    span: SinkSpan,
  ): Promise<void> | Promise<SinkPosition>;
}

/** The cursors on either side of one delivery. */
export interface SinkSpan {
  after: string;
  through: string;
  /** What the sink last returned. Null when it is new, or has had to skip events that expired. */
  memo: string | null;
}
