import { expect, test } from "vitest";
import { retryAfterMs } from "./retry-after.js";

test.for([
  ["120", 120_000],
  ["0.5", 500],
  ["Sun, 06 Nov 1994 08:51:37 GMT", 120_000],
  ["Sunday, 06-Nov-94 08:51:37 GMT", 120_000],
  ["Sun Nov  6 08:51:37 1994", 120_000],
  ["Sun, 06 Nov 1994 08:00:00 GMT", 0],
  ["9".repeat(400), 3_600_000],
  ["-1", 0],
  ["soon 2030", 0],
  [undefined, 0],
])("Retry-After: %s asks for %i ms", ([value, expected]) => {
  expect(retryAfterMs({ "retry-after": value, date: "Sun, 06 Nov 1994 08:49:37 GMT" })).toBe(expected);
});

test("a date counts from our clock when the response gives no time of its own", () => {
  const value = new Date(Date.now() + 1_800_000).toUTCString();
  expect(retryAfterMs({ "retry-after": value }) / 1_800_000).toBeCloseTo(1, 1);
});
