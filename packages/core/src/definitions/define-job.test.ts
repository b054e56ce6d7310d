import { expect, it } from "vitest";
import { z } from "zod";
import { defaultsFor, defineJob } from "./define-job.js";
import { validate } from "./schema.js";

it.each([
  ["size", { size: "xl" }],
  ["timeout", { timeout: "10" }],
  ["maxAtempts", { maxAtempts: 3 }],
  ["input", { input: { id: "string" } }],
  ["concurrency.limit", { concurrency: { key: () => "k", limit: 0 } }],
  ["rateLimits[0].units", { rateLimits: [{ key: "k", limit: 1, per: 1, units: Number.NaN }] }],
  ["rateLimits[0].limit", { rateLimits: [{ key: "k", limit: () => 1, per: 1 }] }],
  ["queue", { queue: () => "q" }],
])("a bad %s is refused when the job is defined", (field, options) => {
  expect(() => defineJob("x", options)).toThrow(expect.objectContaining({ code: "invalid_input", field }));
});

it("an option, or its key alone, is derived from the input", () => {
  const job = defineJob("x", {
    priority: 1,
    idempotencyKey: () => undefined,
    queueingLock: ({ id }) => id,
    lock: ({ id }) => ({ key: id, mode: "mutex" }),
    concurrency: { key: ({ id }) => `c:${id}`, limit: 2 },
  });
  expect(defaultsFor(job, { id: "7" })).toEqual({
    priority: 1,
    queueingLock: "7",
    lock: { key: "7", mode: "mutex" },
    concurrency: { key: "c:7", limit: 2 },
  });
});

it("in a list, each key and each number of units is derived, and two derived keys are no repeat", () => {
  const limit = { key: ({ id }) => id, limit: 5 };
  const job = defineJob("x", {
    concurrency: [limit, limit],
    rateLimits: [{ ...limit, per: "1s", units: ({ id }) => id.length }],
  });
  expect(defaultsFor(job, { id: "ab" })).toMatchObject({
    concurrency: [{ key: "ab" }, { key: "ab" }],
    rateLimits: [{ key: "ab", units: 2 }],
  });
});

it("validation gives the parsed value, from an asynchronous schema too", async () => {
  expect(
    await validate(
      z.string().transform(async (text) => text.length),
      "abc",
      "input",
    ),
  ).toBe(3);
  expect(await validate(undefined, "abc", "input")).toBe("abc");
});

it("a schema's error names a few paths, and drops a value that the library quotes", async () => {
  await expect(validate(z.array(z.number()), Array(50).fill("a"), "input")).rejects.toMatchObject({
    field: "input[0]",
    message: expect.stringMatching(/input\[2\].*and 47 more$/),
  });
  const issues = [{ message: 'Expected number but received "hunter2"', path: [{ key: "pin" }] }];
  const quoting = { "~standard": { version: 1, vendor: "test", validate: () => ({ issues }) } };
  await expect(validate(quoting, { pin: "hunter2" }, "input")).rejects.toMatchObject({
    field: "input.pin",
    message: expect.not.stringContaining("hunter2"),
  });
});
