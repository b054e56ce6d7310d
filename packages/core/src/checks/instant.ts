import { types } from "node:util";
import { invalid } from "./values.js";

/** Milliseconds since the epoch, from a `Date` or from RFC 3339 text with an offset. */
export function parseInstant(value: unknown, field: string): number {
  const ms = types.isDate(value) ? value.getTime() : typeof value === "string" ? fromText(value) : Number.NaN;
  if (Number.isNaN(ms)) {
    throw invalid(
      field,
      'a valid Date, or RFC 3339 text with an offset such as "2030-01-31T09:00:00Z"',
      value,
    );
  }
  if (ms < earliestMs || ms > latestMs) throw invalid(field, "in the years 1 to 9999", value);
  return ms;
}

const earliestMs = Date.parse("0001-01-01T00:00:00Z");
const latestMs = Date.parse("9999-12-31T23:59:59.999Z");
const rfc3339 = /^(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d:\d\d)(?:\.(\d{1,12}))?([Zz]|[+-]\d\d:\d\d)$/;

function fromText(text: string): number {
  const [, date, time, fraction = "", offset = ""] = rfc3339.exec(text) ?? [];
  const local = `${date}T${time}.${fraction.padEnd(3, "0").slice(0, 3)}`;
  // Date.parse rolls 30 February over into March, and 24:00 into the next day.
  if (new Date(`${local}Z`).toJSON() !== `${local}Z`) return Number.NaN;
  return Date.parse(local + offset.toUpperCase());
}
