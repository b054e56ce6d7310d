import { expect, test } from "vitest";
import { asTyped, meant } from "./typed-text.js";

test("any name survives a filter's field, and stray spaces do not", () => {
  for (const name of ["acme", "acme ", " ", '"acme"', '"a" and "b"', "two\nlines", 'back\\"', ""])
    expect(meant(asTyped(name).replace(/[\r\n]/g, ""))).toBe(name);
  expect([meant(" acme\t"), meant(' "acme" ')]).toEqual(["acme", "acme"]);
});
