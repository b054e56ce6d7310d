import { EvenkeelError, type JobEvent, type Sink, type SinkPosition, type SinkSpan } from "@evenkeel/core";
import { asConfig, checkInteger, checkName, checkOptions, show } from "@evenkeel/core/kit";
import { Connection } from "../redis/connection.js";
import { type RedisOptions, readServer } from "../redis/settings.js";
import { seal } from "../wire/envelope.js";
import { checkQueue } from "../wire/keys.js";
import { eventJson } from "./event-json.js";
import { append, consumedThrough, eventIdHeader } from "./sink-scripts.js";

export interface RedisSinkOptions extends RedisOptions {
  /** Default: "events". */
  queue?: string;
  /** Names the durable cursor. Default: "redis". */
  name?: string;
  /** While the queue holds this many, events wait in PostgreSQL instead. Default: 1,000,000. */
  maxLength?: number;
}

const surveyMs = 750;
const surveyedMessages = 5_000;

/**
 * Publishes each event to a queue. Its memo is the cursor up to which consumers have acknowledged everything, which
 * is where it goes back to when Redis has lost data.
 */
export function createRedisSink(options: RedisSinkOptions): Sink & { close(): Promise<void> } {
  const { url, keys, queue, name, maxLength } = asConfig(() => readOptions(options));
  const connection = new Connection(url);
  const sinkKeys = [keys.sinkMark(name, queue), keys.list(queue, 0), keys.unacked, keys.kombuUnacked];
  let last = { atMs: Number.NEGATIVE_INFINITY, through: 0 };

  async function survey(consumed: number, cursor: number): Promise<number> {
    if (consumed >= cursor || performance.now() - last.atMs < surveyMs) return consumed;
    const through = Number(
      await connection.script<string | null>(consumedThrough, sinkKeys, [surveyedMessages]),
    );
    // Kombu pops a message and records it in two steps, so one look can miss it. Two looks must agree.
    const agreed = Math.min(through, last.through, cursor);
    last = { atMs: performance.now(), through };
    return Math.max(consumed, agreed);
  }

  async function deliver(
    events: readonly JobEvent[],
    _signal: AbortSignal,
    span: SinkSpan,
  ): Promise<SinkPosition> {
    const { after, through, memo } = span;
    // Before the append, when consumers have had the most time to catch up.
    const consumed = await survey(Number(memo ?? after), Number(after));
    const envelopes = events.map((event) =>
      seal(queue, {
        body: eventJson(event),
        headers: `{"${eventIdHeader}":"${event.id}"}`,
        priority: 0,
      }),
    );
    const args = [consumed, after, through, maxLength, ...envelopes];
    const [outcome, mark] = await connection.script<[string, string]>(append, sinkKeys, args);
    if (outcome === "full") {
      const message = `The Redis queue ${show(queue)} holds ${maxLength} events or more. Consume them, or raise maxLength.`;
      throw new EvenkeelError("backlog_full", message);
    }
    // A server that rolled back still has, or has handed out, everything up to its mark.
    const cursor = outcome === "lost" ? String(Math.max(consumed, Number(mark) || 0)) : through;
    return { cursor, memo: String(consumed) };
  }

  return { name, volatile: true, deliver, close: async () => connection.close() };
}

function readOptions(options: RedisSinkOptions) {
  const given = checkOptions(options, "the Redis sink's options", [
    "url",
    "prefix",
    "queue",
    "name",
    "maxLength",
  ]);
  return {
    ...readServer(given),
    queue: checkQueue(given.queue ?? "events"),
    name: checkName(given.name ?? "redis", "name"),
    maxLength: checkInteger(given.maxLength ?? 1_000_000, "maxLength", 1),
  };
}
