import { once } from "node:events";
import type { ServerResponse } from "node:http";
import type { EventStream, JobEvent } from "@evenkeel/core";
import { onceEach } from "@evenkeel/core/internal";
import { z } from "zod";
import { toProblem } from "../problem.js";
import { Name } from "../request-schemas.js";
import { type Route, route } from "../route.js";

export interface EventTimings {
  keepAliveMs: number;
  /** How long a reader may take nothing before it is dropped. */
  stallMs: number;
}

export function eventRoute(timings: EventTimings = { keepAliveMs: 15_000, stallMs: 30_000 }): Route {
  return route({
    id: "streamEvents",
    summary: "Stream job events; each `data` is a JobEvent, and Last-Event-ID resumes",
    method: "GET",
    path: "/v1/events",
    access: "client",
    query: z.strictObject({
      tenant: Name.optional(),
      jobId: z.string().optional(),
      after: z.string().describe('An event\'s id, or "0" for all. Default: from now on.').optional(),
    }),
    replies: [[200, "text/event-stream"]],
    async handle({ service, query, request, reply, signal }) {
      // A browser reconnects to the same URL, so the header is newer than `after`.
      const after = request.headers["last-event-id"]?.toString() || query.after;
      const ended = signal();
      const stream = await service.events({ ...query, after, signal: ended });
      reply.hijack();
      reply.raw.writeHead(200, {
        "content-type": "text/event-stream; charset=utf-8",
        "cache-control": "no-store",
        "x-content-type-options": "nosniff",
        "x-accel-buffering": "no",
        connection: "close",
      });
      await writeEvents(stream, reply.raw, ended, timings);
    },
  });
}

const messageOf = onceEach((event: JobEvent) => `id: ${event.id}\ndata: ${JSON.stringify(event)}\n\n`);

async function writeEvents(
  stream: EventStream,
  response: ServerResponse,
  signal: AbortSignal,
  { keepAliveMs, stallMs }: EventTimings,
): Promise<void> {
  let position = stream.start;
  // An id with no data moves the reader's Last-Event-ID, so a quiet filter's cursor does not expire.
  const keepAlive = () => response.writableNeedDrain || response.write(`: keep-alive\nid: ${position}\n\n`);
  const timer = setInterval(keepAlive, keepAliveMs);
  keepAlive();
  try {
    for await (const { events, cursor } of stream) {
      const text = events.map(messageOf).join("");
      position = cursor;
      // The next batch is not taken until this one has left, which bounds the buffer.
      if (text === "" || response.write(text)) continue;
      const stalled = setTimeout(() => response.destroy(), stallMs);
      await once(response, "drain", { signal }).finally(() => clearTimeout(stalled));
    }
  } catch (error) {
    // Not "error", which EventSource keeps for its own connection errors.
    if (!signal.aborted) response.write(`event: problem\ndata: ${JSON.stringify(toProblem(error))}\n\n`);
  } finally {
    clearInterval(timer);
    if (response.writableNeedDrain) response.destroy();
    else response.end();
  }
}
