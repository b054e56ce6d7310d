import { getDefaultHighWaterMark, setDefaultHighWaterMark } from "node:stream";
import {
  EvenkeelError,
  type EventOptions,
  type EventStream,
  type JobStatus,
  type Service,
} from "@evenkeel/core";
import { waitWithin } from "@evenkeel/core/internal";
import {
  checkEventOptions,
  checkName,
  checkWaitOptions,
  isOutage,
  notSettled,
  withDeadline,
} from "@evenkeel/core/kit";
import type { StatusObject } from "@grpc/grpc-js";
import type { Connection } from "./connection.js";
import type { ResponseOf } from "./definition.js";
import { decodeEvent } from "./job-codec.js";
import type { JobReader } from "./job-reader.js";

export async function remoteSettled(
  finished: JobReader,
  id: string,
  options: Parameters<Service["settled"]>[1],
): Promise<JobStatus> {
  checkName(id, "id");
  const wait = checkWaitOptions(options);
  const onTimeout = () => notSettled(id, wait.timeoutMs ?? 0);
  return waitWithin({ ...wait, onTimeout }, (signal) => finished.read(id, signal));
}

export async function remoteEvents(connection: Connection, options?: EventOptions): Promise<EventStream> {
  const query = checkEventOptions(options);
  return connection.retries.run(() => open(connection, query), isOutage);
}

async function open(
  connection: Connection,
  query: ReturnType<typeof checkEventOptions>,
): Promise<EventStream> {
  const { tenants = [], jobId, after, signal } = query;
  const call = withoutReadAhead(() =>
    connection.stream("streamEvents", { tenants: [...tenants], jobId, after }),
  );
  const messages: AsyncIterator<ResponseOf<"streamEvents">> = call[Symbol.asyncIterator]();

  async function read() {
    const next = await messages.next().catch((failure: StatusObject) => {
      throw connection.errorOf(failure, "read");
    });
    if (next.done) throw new EvenkeelError("unavailable", "The dispatcher ended the event stream.");
    return decodeBatch(next.value);
  }

  function onTimeout() {
    call.cancel();
    connection.abandon();
    return connection.errorOf({ details: "it did not open the event stream in time" }, "read");
  }

  const first = await withDeadline({ timeoutMs: connection.requestTimeoutMs, onTimeout }, read);
  const cancel = () => call.cancel();
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  call.once("status", () => signal?.removeEventListener("abort", cancel));

  return {
    start: first.cursor,
    async *[Symbol.asyncIterator]() {
      try {
        while (!signal?.aborted) yield await read();
      } catch (error) {
        if (!signal?.aborted) throw error;
      } finally {
        cancel();
      }
    },
  };
}

/**
 * gRPC takes in 16 messages that nobody has asked for, and has no option for it. Those would be thousands of events
 * for each stream that is not being read, which the dispatcher would send and this process decode for nothing.
 */
function withoutReadAhead<Stream>(create: () => Stream): Stream {
  const usual = getDefaultHighWaterMark(true);
  setDefaultHighWaterMark(true, 1);
  try {
    return create();
  } finally {
    setDefaultHighWaterMark(true, usual);
  }
}

function decodeBatch({ events, cursor }: ResponseOf<"streamEvents">) {
  return { events: events.map(decodeEvent), cursor };
}
