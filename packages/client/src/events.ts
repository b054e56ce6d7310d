import type { EventOptions, EventStream, JobEvent, Logger, Service } from "@evenkeel/core";
import { checkEventOptions, isOutage, messageOf, rest, retryDelayMs, withDeadline } from "@evenkeel/core/kit";
import type { Activity } from "./activity.js";
import type { JobEvents } from "./client.js";

/** Opens the stream now, not at the first read. Whatever goes wrong is thrown by `ready` and by that read. */
export function followEvents(
  service: Service,
  activity: Activity,
  logger: Logger,
  options?: EventOptions,
): JobEvents {
  let wait: AbortController | undefined;
  const open = (after: string | undefined) => {
    const signal = wait?.signal;
    return withDeadline({ signal }, () => service.events({ ...options, after, signal }));
  };
  const first = activity.placing(
    (async () => {
      wait = activity.wait(checkEventOptions(options).signal);
      return open(options?.after);
    })(),
  );
  const ready = first.then(
    () => {},
    (error: unknown) => {
      if (wait?.signal.aborted) return;
      wait?.abort();
      throw error;
    },
  );
  ready.catch(() => {});

  async function* read(): AsyncGenerator<JobEvent, undefined> {
    await ready;
    if (!wait || wait.signal.aborted) return;
    try {
      yield* resuming(await first, open, wait.signal, logger);
    } finally {
      wait.abort();
    }
  }

  const events = read();
  const iterator: JobEvents = {
    ready,
    next: () => events.next(),
    // A generator's own return waits for a pending read, and does nothing before the first.
    return() {
      wait?.abort();
      return events.return(undefined);
    },
    [Symbol.asyncIterator]: () => iterator,
  };
  return iterator;
}

async function* resuming(
  first: EventStream,
  open: (after: string) => Promise<EventStream>,
  signal: AbortSignal,
  logger: Logger,
): AsyncGenerator<JobEvent> {
  let cursor = first.start;
  let placed: EventStream | undefined = first;
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      for await (const batch of placed ?? (await open(cursor))) {
        for (const event of batch.events) {
          if (signal.aborted) return;
          yield event;
        }
        cursor = batch.cursor;
        failures = 0;
      }
    } catch (error) {
      if (signal.aborted) return;
      if (!isOutage(error)) throw error;
      if (failures === 0) logger.warn({ error: messageOf(error) }, "the event stream broke and will resume");
    }
    placed = undefined;
    await rest(retryDelayMs(failures), signal);
  }
}
