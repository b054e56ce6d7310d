import { expectTypeOf, test } from "vitest";
import { z } from "zod";
import { createWorker, type Duration, defineJob, handle, type Logger } from "../index.js";

const count = defineJob("count", {
  input: z.string().transform((text) => text.split(" ")),
  output: z.object({ words: z.number() }),
});

test("a handler gets the parsed input, and returns the output, a snooze or a discard", () => {
  const handler = handle(count, async (job) => {
    expectTypeOf(job.input).toEqualTypeOf<string[]>();
    if (job.attempt === 1) return job.snooze("1m");
    return job.input.length > 0 ? { words: job.input.length } : job.discard("Nothing to count.");
  });
  createWorker({ url: "grpc://127.0.0.1", handlers: [handler, handle("untyped", () => {})] });
});

test("a wrong output and a duration with no unit do not compile", () => {
  // @ts-expect-error words is a number
  handle(count, () => ({ words: "three" }));
  // @ts-expect-error "60" has no unit
  handle(count, (job) => job.snooze("60"));
});

test("the types of a worker's options can be named", () => {
  const [killAfter, logger]: [Duration, Logger] = ["1s", console];
  createWorker({ url: "grpc://127.0.0.1", handlers: [], killAfter, logger });
});
