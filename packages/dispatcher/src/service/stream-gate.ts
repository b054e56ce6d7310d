import { EvenkeelError, limits, type Service } from "@evenkeel/core";
import { checkEventOptions } from "@evenkeel/core/kit";

/** Bounds the event streams of one dispatcher, whichever port they come through. */
export function limitEventStreams(service: Service): Service {
  const open = new Set<() => void>();

  const events: Service["events"] = async (options) => {
    const { signal } = checkEventOptions(options);
    // Every port gives a signal. Without one, nothing would free the place of a stream that is never read.
    if (!signal || signal.aborted) return service.events(options);
    if (open.size >= limits.streams) {
      const message = `This dispatcher already has ${limits.streams} event streams. Add a replica.`;
      throw new EvenkeelError("unavailable", message);
    }
    const leave = () => {
      open.delete(leave);
      signal.removeEventListener("abort", leave);
    };
    open.add(leave);
    signal.addEventListener("abort", leave);
    const stream = await service.events(options).catch((error: unknown) => {
      leave();
      throw error;
    });
    return {
      start: stream.start,
      async *[Symbol.asyncIterator]() {
        try {
          yield* stream;
        } finally {
          leave();
        }
      },
    };
  };
  return { ...service, events };
}
