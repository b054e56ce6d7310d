// A setting has two forms. Users write and read `{ timeout: "1s", lock: "a" }`, while checked jobs, rows and gRPC
// messages hold `{ timeoutMs: 1000, lock: { key: "a" } }`. These functions convert, and leave judging to the checks.

import { parseDuration } from "../checks/duration.js";
import { parseInstant } from "../checks/instant.js";
import type { Fields, Setting, Table } from "./table.js";

/** The stored form of the table's fields. Those that are null or left out are not in it. */
export function toStored(table: Table, options: object): Fields {
  const stored: Fields = {};
  for (const row of table.rows) {
    const value = (options as Fields)[row.name];
    if (value !== undefined && value !== null) stored[row.storedName] = storedValue(row, value, row.name);
  }
  return stored;
}

function storedValue(setting: Setting, value: unknown, field: string): unknown {
  switch (setting.type) {
    case "duration":
      return parseDuration(value, field);
    case "instant":
      return parseInstant(value, field);
    case "object": {
      const { fields, shorthand } = setting;
      return toStored(
        fields,
        shorthand && typeof value !== "object" ? { [shorthand]: value } : Object(value),
      );
    }
    case "list":
      return mapItems(value, (item) => storedValue(setting.of, item, field));
    default:
      return value;
  }
}

/** Adds the table's fields of `stored` to `options` in the users' form, with durations in milliseconds. */
export function fromStored(table: Table, stored: object, options: Fields = {}): Fields {
  for (const row of table.rows) {
    const value = (stored as Fields)[row.storedName];
    // A decoded message has an empty list where none was sent.
    if (value === undefined || (Array.isArray(value) && value.length === 0)) continue;
    options[row.name] = value === null ? null : usersValue(row, value);
  }
  return options;
}

function usersValue(setting: Setting, value: unknown): unknown {
  switch (setting.type) {
    case "instant":
      return new Date(value as number);
    case "object":
      return fromStored(setting.fields, value as object);
    case "list":
      return mapItems(value, (item) => usersValue(setting.of, item));
    default:
      return value;
  }
}

/** One item in place of a list stays one item. */
export function mapItems(value: unknown, change: (item: unknown) => unknown): unknown {
  return Array.isArray(value) ? value.map(change) : change(value);
}
