import { expect, test } from "vitest";
import { escapeInvisible, hasInvisibleEdge, showName } from "./visible-text.js";

const edged = [
  "acme ",
  " acme",
  "acme\t",
  "acme\r",
  "acme\u00a0",
  "\ufeffacme",
  "acme\u200b",
  "acme\u200e",
  "acme\u3164",
  "acme\ufe0f",
  "acme\u{e0041}",
];
const ordinary = ["acme", "Acme Ltd", "café", "東京", "❤️", "👩🏽‍💻", "1️⃣", "می\u200cخواهم", "DOMAIN\\team"];

test.each(edged)("%j has an invisible edge", (name) => expect(hasInvisibleEdge(name)).toBe(true));

test.each(ordinary)("%j has no invisible edge, and is shown as it is", (name) => {
  expect([hasInvisibleEdge(name), showName(name)]).toEqual([false, name]);
});

test("names that look alike are all shown differently, in printable characters", () => {
  const names = [
    "acme",
    ...edged,
    "ac\u200bme",
    '"acme "',
    "acme\\u200b",
    "a b",
    "a  b",
    "a\u00a0b",
    "caf\u00e9",
    "cafe\u0301",
  ];
  const shown = names.map(showName);
  expect(new Set(shown).size).toBe(names.length);
  for (const text of shown) expect(text).toMatch(/^[!-~]([ -~é]*[!-~é])?$/);
});

test("JSON with its invisible characters escaped means the same", () => {
  expect(JSON.parse(escapeInvisible(JSON.stringify([...edged, ...ordinary])))).toEqual([
    ...edged,
    ...ordinary,
  ]);
});
