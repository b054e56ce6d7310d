import { handle } from "@evenkeel/worker";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { createTestQueue, type TestQueue } from "./test-queue.js";

const handlers = [
  handle("tree", async (job) => {
    if (job.input === 0) return 1;
    await job.spawn(
      "halves",
      Array(2).fill({ job: "tree", input: job.input - 1, queue: `level ${job.input}` }),
    );
    await job.join("halves");
    let leaves = 0;
    for await (const child of job.results("halves")) leaves += child.output;
    return leaves;
  }),
  handle("approve", async (job) => {
    const review = await job.waitFor("review", { timeout: "3d" });
    await job.sleep("cool-off", "1h");
    return { review, at: job.now().toISOString() };
  }),
];

let queue: TestQueue;
beforeAll(async () => {
  queue = await createTestQueue({ handlers, now: "2030-01-01T00:00:00Z" });
});
afterAll(() => queue.close());

const submit = async (name, input?) => (await queue.client.submit(name, input, { tenant: "acme" })).id;

test("drain finishes a tree, on one slot", async () => {
  const id = await submit("tree", 2);
  await queue.drain();
  expect(await queue.client.status(id)).toMatchObject({ output: 4, children: { total: 2, succeeded: 2 } });
});

test("advance ends a three-day wait, and a notification with tx sends that transaction nothing", async () => {
  const [ignored, approved] = [await submit("approve"), await submit("approve")];
  await queue.advance("1d");
  const tx = { query: vi.fn() };
  await queue.client.notify(approved, "review", "yes", { tx });
  await queue.advance("3d");
  expect(await queue.client.result(ignored)).toEqual({ review: null, at: "2030-01-04T01:00:00.000Z" });
  expect(await queue.client.result(approved)).toEqual({
    review: { payload: "yes" },
    at: "2030-01-02T01:00:00.000Z",
  });
  expect(tx.query).not.toHaveBeenCalled();
});
