import { expectTypeOf, test } from "vitest";
import { z } from "zod";
import { type ChildCounts, type ChildJob, defineJob, type Job } from "../index.js";

declare const job: Job;
const extract = defineJob("extract", {
  input: z.object({ file: z.string(), pages: z.number().default(1) }),
  output: z.object({ words: z.number() }),
});
const ping = defineJob("ping");

test("a step gives its function's value, which must be JSON", async () => {
  expectTypeOf(await job.step("a", () => [1])).toEqualTypeOf<number[]>();
  expectTypeOf(await job.step("a", async () => ({ id: "x" }))).toEqualTypeOf<{ id: string }>();
  expectTypeOf(await job.step("a", async () => {})).toBeVoid();
  expectTypeOf(await job.step("a", (): unknown => 1)).toBeUnknown();
  await job.step("a", async () => (job.attempt > 1 ? job.snooze("1m") : 1));
  // @ts-expect-error a Date would not come back as one
  await job.step("a", async () => ({ at: new Date() }));
  // @ts-expect-error the work has already begun
  await job.step("a", Promise.resolve(1));
});

test("only a wait with a timeout can give null", async () => {
  expectTypeOf(await job.waitFor("a")).toEqualTypeOf<{ payload: unknown }>();
  expectTypeOf(await job.waitFor<string>("a", { timeout: "3d" })).toEqualTypeOf<{ payload: string } | null>();
  await job.sleep("a", new Date(job.now().getTime() + 1));
  // @ts-expect-error "60" has no unit
  await job.sleep("a", "60");
});

test("each child's input is its own job's", async () => {
  await job.spawn("a", [{ job: extract, input: { file: "f" } }, { job: ping }, { job: "named", input: 1 }]);
  await job.spawn("a", async () => ["f"].map((file) => ({ job: extract, input: { file } })), { part: 1 });
  const built: ChildJob<typeof extract>[] = [{ job: extract, input: { file: "f" }, idempotencyKey: null }];
  await job.spawn("a", built);
  await job.spawn("a", []);
  // @ts-expect-error file is a string
  await job.spawn("a", [{ job: extract, input: { file: 1 } }]);
  // @ts-expect-error file is a string
  await job.spawn("a", () => [1].map((file) => ({ job: extract, input: { file } })));
  // @ts-expect-error the input is missing
  await job.spawn("a", [{ job: extract }]);
  // @ts-expect-error a child cannot have one
  await job.spawn("a", [{ job: ping, idempotencyKey: "k" }]);
  // @ts-expect-error a child has its parent's tenant
  await job.spawn("a", [{ job: ping, tenant: "other" }]);
});

test("a call gives its job's output, a join its counts, and results their statuses", async () => {
  expectTypeOf(await job.call("a", extract, { file: "f" })).toEqualTypeOf<{ words: number }>();
  expectTypeOf(await job.call("a", ping)).toBeUnknown();
  // @ts-expect-error the input is missing
  await job.call("a", extract);
  expectTypeOf(await job.join("a", { failFast: true })).toEqualTypeOf<ChildCounts>();
  for await (const child of job.results<number>("a"))
    expectTypeOf(child.output).toEqualTypeOf<number | null>();
});
