import { expect, it } from "vitest";
import { hourMs, TimeZone } from "./time-zone.js";

function periodsOf(name, unit, from, to) {
  const zone = new TimeZone(name);
  const [fromMs, toMs] = [from, to].map((date) => zone.startOfDay(Date.parse(date)));
  return [...zone.periods(unit, fromMs, toMs)].map((each) => [
    each.label,
    (each.toMs - each.fromMs) / hourMs,
  ]);
}

it.each([
  ["America/New_York", "2024-03-10", "2024-03-11", 23],
  ["America/New_York", "2024-11-03", "2024-11-04", 25],
  ["Australia/Lord_Howe", "2024-04-07", "2024-04-08", 24.5],
  ["America/Santiago", "2024-09-08", "2024-09-09", 23],
  ["America/Havana", "2024-11-03", "2024-11-04", 25],
  ["Pacific/Kiritimati", "2024-02-29", "2024-03-01", 24],
  ["Pacific/Chatham", "2024-09-29", "2024-09-30", 23],
])("in %s, %s is one day, however long", (zone, day, next, hours) => {
  expect(periodsOf(zone, "day", day, next)).toEqual([[day, hours]]);
});

it("the hour that repeats when the clocks go back is two hours", () => {
  expect(periodsOf("America/St_Johns", "hour", "2024-11-03", "2024-11-04").slice(1, 3)).toEqual([
    ["2024-11-03T01:00:00-02:30", 1],
    ["2024-11-03T01:00:00-03:30", 1],
  ]);
});

it("months follow the calendar and the clocks", () => {
  expect(periodsOf("Europe/Paris", "month", "2024-02-01", "2024-04-01")).toEqual([
    ["2024-02", 29 * 24],
    ["2024-03", 31 * 24 - 1],
  ]);
  expect(new TimeZone("Asia/Kolkata").startOfMonth(Date.parse("2024-01-31T18:30:00Z"))).toBe(
    Date.parse("2024-01-31T18:30:00Z"),
  );
});

it("an abbreviation that the runtime would read as another place is refused, with the likely one", () => {
  expect(() => new TimeZone("bst")).toThrow(/read as Asia\/Dhaka.*"Europe\/London"/);
});
