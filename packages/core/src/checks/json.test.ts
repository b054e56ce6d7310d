import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { EvenkeelError } from "../errors.js";
import { toJson } from "./json.js";
import { checkJsonText } from "./json-text.js";

const seeded = { seed: 7, numRuns: 500 };
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const error = (fields) => expect.objectContaining(fields);

describe("toJson", () => {
  it("returns any value exactly, or refuses it", () => {
    const all = {
      withBigInt: true,
      withDate: true,
      withMap: true,
      withSet: true,
      withBoxedValues: true,
      withSparseArray: true,
      withTypedArray: true,
    };
    const withoutUndefined = (value) => {
      if (Array.isArray(value) && value.constructor === Array) return value.map(withoutUndefined);
      if (value?.constructor !== Object) return value;
      const entries = Object.entries(value).filter(([, child]) => child !== undefined);
      return Object.fromEntries(entries.map(([key, child]) => [key, withoutUndefined(child)]));
    };
    const property = fc.property(fc.anything(all), (value) => {
      let text: string | undefined;
      try {
        text = toJson(value, "input", 1e6);
      } catch (refusal) {
        return void expect(refusal).toBeInstanceOf(EvenkeelError);
      }
      expect(text && JSON.parse(text)).toEqual(withoutUndefined(value));
    });
    fc.assert(property, seeded);
  });

  it("refuses no JSON value, and writes text that checkJsonText takes", () => {
    const property = fc.property(fc.jsonValue({ stringUnit: "binary" }), (value) => {
      expect(JSON.parse(checkJsonText(toJson(value, "input", 1e6), "input", 1e6))).toEqual(value);
    });
    fc.assert(property, seeded);
  });

  it("keeps NUL, lone surrogates, -0, shared objects and objects of another realm", () => {
    const shared = { a: 1 };
    const value = ["\0\ud800", { z: -0, gone: undefined }, shared, shared, runInNewContext("({ b: [2] })")];
    expect(toJson(value, "input", 100)).toBe('["\\u0000\\ud800",{"z":-0},{"a":1},{"a":1},{"b":[2]}]');
  });

  const cycle = { list: [] };
  cycle.list.push(cycle);
  it.each([
    ["input.id", { id: 98765n }],
    ["input.list[0]", cycle],
    ["input.b[1]", { a: { deep: [1] }, b: [1, Number.NaN] }],
    ['input["sent at"]', { "sent at": new Date(98765) }],
    ["input", new Map([[98765, 1]])],
    ["input[0]", [undefined]],
    ["input.bytes", { bytes: Buffer.from("98765") }],
    ["input.f", { f: () => 98765 }],
  ])("names %s and not its value", (field, value) => {
    const message = expect.not.stringContaining("98765");
    expect(() => toJson(value, "input", 1e6)).toThrow(error({ code: "invalid_input", field, message }));
  });

  it("stops at the limits of bytes and depth, before it writes what a small graph stands for", () => {
    expect(toJson("éé", "input", 6)).toBe('"éé"');
    expect(() => toJson("éé", "input", 5)).toThrow(error({ code: "too_large" }));
    expect(toJson(JSON.parse(nested(64)), "input", 1e6)).toBe(nested(64));
    expect(() => toJson(JSON.parse(nested(65)), "input", 1e6)).toThrow(error({ code: "too_large" }));
    const doubling = Array(60)
      .fill(0)
      .reduce((half) => [half, half], 0);
    expect(() => toJson(doubling, "input", 1e5)).toThrow(error({ code: "too_large" }));
  });
});

describe("checkJsonText", () => {
  it.each(["", "{", "{'a':1}", "secret", '"\ud800"', "1e999", '{"id":9007199254740993}', '"\0"', 5])(
    "refuses %j",
    (text) => {
      const message = expect.not.stringContaining("secret");
      expect(() => checkJsonText(text, "input", 100)).toThrow(
        error({ code: "invalid_input", field: "input", message }),
      );
    },
  );

  it("counts only the brackets and digits that are outside strings", () => {
    const text = JSON.stringify([`\\"${"[".repeat(200)}`, "\\", "9007199254740993", 2 ** 53, 0.1 + 0.2]);
    expect(checkJsonText(text, "input", 1e6)).toBe(text);
    expect(() => checkJsonText(`["\\\\",${nested(64)}]`, "input", 1e6)).toThrow(error({ code: "too_large" }));
  });

  it("meets any text with that text or an error of its own", () => {
    const unit = fc.constantFrom(...'[]{}"\\,:-.eE019 ', "9".repeat(17));
    const property = fc.property(fc.string({ unit }), (text) => {
      try {
        JSON.parse(checkJsonText(text, "input", 1e6));
      } catch (refusal) {
        expect(refusal).toBeInstanceOf(EvenkeelError);
      }
    });
    fc.assert(property, seeded);
  });
});
