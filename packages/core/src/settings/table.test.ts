import { expect, test } from "vitest";
import { checkFields } from "./check.js";
import { fromStored, toStored } from "./forms.js";
import { resolveFunctions, standIn } from "./from-input.js";
import { tableOf } from "./table.js";

const window = {
  type: "object",
  fields: tableOf({
    key: { type: "name", required: true, fromInput: true },
    per: { type: "duration", required: true },
    units: { type: "integer", min: 1, default: 1, fromInput: true },
  }),
};
const table = tableOf({
  windows: { type: "list", of: window, max: 2, orOne: true },
  labels: { type: "list", of: { type: "name" }, max: 2, fromInput: true },
});

test("a list's items are checked and stored one by one, and a lone item stays alone", () => {
  const stored = { key: "a", perMs: 1_000, units: 1 };
  expect(checkFields(table, { windows: [{ key: "a", per: "1s" }] })).toEqual({ windows: [stored] });
  expect(checkFields(table, { windows: { key: "a", per: "1s" } })).toEqual({ windows: stored });
});

test("a bad list is refused with the place of the fault", () => {
  const refusal = (given) => expect(() => checkFields(table, given));
  refusal({ windows: [{ key: "a", per: 1 }, { key: "b" }] }).toThrow("windows[1].per must be a duration");
  refusal({ windows: [{ kye: "a" }] }).toThrow('"windows[0].kye" in windows[0]. Did you mean "key"?');
  refusal({ labels: "a" }).toThrow('labels must be an array, but got "a".');
  refusal({ labels: new Array(1) }).toThrow("labels[0] must be a non-empty string");
  refusal({ labels: ["a", "b", "c"] }).toThrow("labels may list up to 2 values, but lists 3.");
});

test("an empty list is the same as none, whether it was given or decoded", () => {
  expect(checkFields(table, { labels: [] })).toStrictEqual({});
  expect(fromStored(table, { labels: [] })).toStrictEqual({});
});

test("the times in a list change their names between the two forms", () => {
  const stored = toStored(table, { windows: [{ key: "a", per: "1s" }] });
  expect(stored).toStrictEqual({ windows: [{ key: "a", perMs: 1_000 }] });
  expect(fromStored(table, stored)).toStrictEqual({ windows: [{ key: "a", per: 1_000 }] });
});

test("a function is called only where the table allows one, and what stands beside it is checked early", () => {
  const defaults = { windows: [{ key: ({ id }) => id, per: 5, units: () => 3 }], labels: ({ id }) => [id] };
  expect(resolveFunctions(table, defaults, (derive) => derive({ id: "a" }))).toEqual({
    windows: [{ key: "a", per: 5, units: 3 }],
    labels: ["a"],
  });
  const checkEarly = (given) => () =>
    checkFields(
      table,
      resolveFunctions(table, given, (_, row) => standIn(row)),
    );
  expect(checkEarly(defaults)).not.toThrow();
  expect(checkEarly({ windows: [{ key: () => "a", per: () => 5 }] })).toThrow("but got a function");
});
