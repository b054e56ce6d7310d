import { governorContract } from "@evenkeel/contract-tests/governor";
import { describe, expect, test } from "vitest";
import { createFixedGovernor, createGovernor } from "./index.js";

describe("the autoscaling governor", () => {
  governorContract(({ concurrency, maxTasksPerMinute }) =>
    createGovernor({ minConcurrency: concurrency, maxConcurrency: concurrency, maxTasksPerMinute }),
  );
});

describe("the fixed governor", () => {
  governorContract(createFixedGovernor);
});

test.each([
  [{ minConcurrency: 5, maxConcurrency: 2 }, "minConcurrency must be at most maxConcurrency (2), but got 5"],
  [{ minConcurrency: 0 }, "minConcurrency must be a whole number"],
  [{ maxConcurrency: "8" }, "maxConcurrency must be a whole number"],
  [{ maxConcurrency: 4, initialConcurrency: 5 }, "initialConcurrency must be a whole number from 1 to 4"],
  [{ maxTasksPerMinute: Number.NaN }, "maxTasksPerMinute must be"],
  [{ maxConcurency: 4 }, 'Did you mean "maxConcurrency"?'],
  [{ signals: [{ name: "api" }] }, "signals[0] must be an object with a sample method"],
  [{ system: { maxCpuRatio: 95 } }, "system.maxCpuRatio must be a number from 0.01 to 1"],
  [{ system: { memoryByte: 1 } }, 'Did you mean "memoryBytes"?'],
  [{ logger: null }, "logger must be"],
  [null, "must be an object"],
])("the options %j are refused at once", (options, message) => {
  expect(() => createGovernor(options)).toThrow(
    expect.objectContaining({ code: "invalid_config", message: expect.stringContaining(message) }),
  );
});

test("a fixed governor needs its concurrency", () => {
  expect(() => createFixedGovernor({})).toThrow("concurrency must be a whole number");
});
