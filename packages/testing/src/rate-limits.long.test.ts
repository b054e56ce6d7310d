import { defineJob, handle } from "@evenkeel/worker";
import { expect, onTestFinished, test } from "vitest";
import { createTestQueue } from "./test-queue.js";

test("advance opens a rate limit, and ends a throttle, each at its time", async () => {
  const ask = defineJob("ask", {
    rateLimits: [{ key: "tokens", limit: 10, per: "1m", units: (input) => input.units }],
  });
  const now = new Date("2030-01-01T00:00:00Z");
  const seconds = [];
  const handler = handle(ask, (job) => {
    seconds.push((queue.now().getTime() - now.getTime()) / 1_000);
    if (job.input.spent !== undefined) job.spent("tokens", job.input.spent);
    if (job.input.throttle && job.attempt === 1) return job.throttle("tokens", job.input.throttle);
  });
  const queue = await createTestQueue({ handlers: [handler], now });
  onTestFinished(() => queue.close());
  const inputs = [{ units: 10, spent: 4 }, { units: 6 }, { units: 1, throttle: "5m" }, { units: 1 }];
  for (const input of inputs) await queue.client.submit(ask, input, { tenant: "acme" });
  await queue.drain();
  await queue.advance("59s");
  expect(seconds).toEqual([0, 0]);
  await queue.advance("1s");
  expect(seconds).toEqual([0, 0, 60]);
  await queue.advance("1h");
  expect(seconds).toEqual([0, 0, 60, 360, 360]);
  expect(await queue.client.jobs.count({ state: "succeeded" })).toBe(4);
  expect((await queue.client.keys.list()).keys).toEqual([]);
});
