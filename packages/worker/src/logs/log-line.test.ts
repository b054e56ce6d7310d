import { limits } from "@evenkeel/core";
import { expect, test } from "vitest";
import { logLine } from "./log-line.js";

const circular = { name: "a" };
circular.self = circular;
const deep = Array.from({ length: 100_000 }).reduce((inner) => ({ inner }), {});
const huge = "é".repeat(5_000_000);
const unreadable = new Proxy({}, { ownKeys: () => JSON.parse("{") });

test.each([
  ["a cycle", circular, '{"name":"a","self":"[circular]"}'],
  [
    "what JSON lacks",
    { n: 1n, x: Number.NaN, at: new Date(0), s: new Set([1]) },
    '"n":"1","x":"NaN","at":"1970',
  ],
  ["an error", { error: new RangeError("far") }, '{"error":{"name":"RangeError","message":"far","stack"'],
  ["a value that cannot be read", { unreadable }, '{"unreadable":"[unreadable]"}'],
  [
    "a getter that throws",
    {
      get bad() {
        return JSON.parse("{");
      },
      after: 1,
    },
    '{"bad":"[unreadable]","after":1}',
  ],
  [
    "several errors",
    { error: new AggregateError([new Error("refused")]) },
    '"errors":[{"name":"Error","message":"refused"',
  ],
  ["a Buffer", { file: Buffer.alloc(5_000_000) }, "[5000000 bytes]"],
  ["no object", 7, '{"value":7}'],
  ["a huge text", { huge, after: 1 }, '…","after":1}'],
  ["a text of escapes", { text: "\u0001".repeat(100_000) }, '…"}'],
  ["a huge key", { [huge]: 1 }, '…":1}'],
  [
    "a huge list",
    { list: [[[Array(5_000_000).fill("\u0001".repeat(40))]]], after: 1 },
    '"[cut]"]]]],"…":"[cut]"}',
  ],
  ["deep nesting", deep, '{"inner":"[cut]"}'],
])("fields with %s are valid JSON within the limit, and show what is missing", (_, fields, shown) => {
  const { fieldsJson } = logLine("info", "text", fields);
  expect(JSON.stringify(JSON.parse(fieldsJson))).toContain(shown);
  expect(Buffer.byteLength(fieldsJson)).toBeLessThanOrEqual(limits.logTextBytes);
});

test("a message is cut, may be any value, and may come second", () => {
  expect(Buffer.byteLength(logLine("info", huge).message)).toBeLessThanOrEqual(limits.logTextBytes);
  expect(logLine("info", circular).message).toContain("[circular]");
  expect(logLine("info", { a: 1 }, "text")).toMatchObject({ message: "text", fieldsJson: '{"a":1}' });
});

test("an error in place of the message gives its text, and joins the fields", () => {
  const { message, fieldsJson } = logLine("error", new RangeError("far"), undefined);
  expect(message).toBe("RangeError: far");
  expect(JSON.parse(fieldsJson).error.stack).toContain("log-line.test");
  expect(JSON.parse(logLine("error", new Error("far"), { page: 3 }).fieldsJson)).toMatchObject({
    page: 3,
    error: {},
  });
});
