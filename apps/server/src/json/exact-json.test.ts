import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeUtf8, parseExactJson, stringifyExact } from "./exact-json.js";

const parse = (text) => parseExactJson(text, "The text");
const seeded = { seed: 7, numRuns: 500 };

test("any JSON value is written and read back unchanged", () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 5, stringUnit: "binary" }), (value) => {
      expect(parse(stringifyExact(value))).toEqual(value);
    }),
    seeded,
  );
});

test("any text is either parsed as JSON.parse would, or refused with an EvenkeelError", () => {
  const pieces = fc.constantFrom(...'{}[],:"\\-.e0 '.split(""), '"a"', "12", "null", '"\\u0061"', "1e999");
  fc.assert(
    fc.property(fc.string({ unit: pieces, maxLength: 12 }), (text) => {
      let value: unknown;
      try {
        value = parse(text);
      } catch (error) {
        expect(error).toMatchObject({ name: "EvenkeelError", code: "invalid_input" });
        return;
      }
      expect(value).toEqual(JSON.parse(text));
    }),
    { ...seeded, numRuns: 5_000 },
  );
});

test.each(["1.50", "1E2", "-0.0", "9007199254740992", "1e21", "0.10000000000000001", "5e-324"])(
  "%s keeps its value",
  (text) => {
    expect(parse(text)).toBe(Number(text));
  },
);

test.each(["9007199254740993", "12345678901234567890", "1e999", "1e-999", "3.141592653589793238462643"])(
  "%s is refused with its path",
  (text) => {
    expect(() => parse(`{"input":{"a b":["${text}",${text}]}}`)).toThrow('input["a b"][1] is a number');
  },
);

test("a key given twice is refused, however it is spelled", () => {
  expect(() => parse('{"input":{"a":{"b":1},"b":2,"\\u0061":3}}')).toThrow("input.a appears twice");
});

test("deep nesting is refused, and no message quotes the text", () => {
  expect(() => parse(`{"input":${"[".repeat(1e6)}`)).toThrow("input is nested more than 64 deep");
  expect(() => parse('{"input": secret}')).toThrow(/^The text is not valid JSON( at character \d+)?\.$/);
});

test("a byte order mark is dropped, and bytes that are not UTF-8 are refused", () => {
  expect(decodeUtf8(Buffer.from("\uFEFF{}"), "The text")).toBe("{}");
  expect(() => decodeUtf8(Buffer.from([0x22, 0xe9, 0x22]), "The text")).toThrow("not valid UTF-8");
});
