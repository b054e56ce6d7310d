import fc from "fast-check";
import { expect, it } from "vitest";
import { parseInstant } from "./instant.js";

it("reads back any instant of the years 1 to 9999", () => {
  const dates = fc.date({
    min: new Date("0001-01-01T00:00:00Z"),
    max: new Date("9999-12-31T23:59:59Z"),
    noInvalidDate: true,
  });
  const property = fc.property(dates, (date) => {
    expect([parseInstant(date, "at"), parseInstant(date.toISOString(), "at")]).toEqual([+date, +date]);
  });
  fc.assert(property, { seed: 7 });
});

it.each(["2028-02-29T12:00:00.5+02:00", "2028-02-29t10:00:00.500999z", "2028-02-29 04:30:00.50-05:30"])(
  "reads %s",
  (text) => {
    expect(parseInstant(text, "at")).toBe(Date.UTC(2028, 1, 29, 10, 0, 0, 500));
  },
);

it.each([
  "2030-01-01",
  "2030-01-01T00:00:00",
  "2030-01-01T00:00Z",
  "2030-02-29T00:00:00Z",
  "2030-01-01T24:00:00Z",
  "2030-01-01T00:00:00+25:00",
  "2030-01-01T00:00:00+0100",
  "0000-01-01T00:00:00Z",
  "Jan 1 2030",
  1_900_000_000_000,
  null,
  new Date(Number.NaN),
  new Date(8e15),
])("refuses %s", (value) => {
  expect(() => parseInstant(value, "at")).toThrow(
    expect.objectContaining({ code: "invalid_input", field: "at" }),
  );
});
