import { parseDuration } from "../checks/duration.js";
import { parseInstant } from "../checks/instant.js";
import { checkOptions } from "../checks/options.js";
import {
  checkBoolean,
  checkChoice,
  checkInteger,
  checkName,
  checkNumber,
  invalid,
  show,
} from "../checks/values.js";
import { EvenkeelError } from "../errors.js";
import type { Fields, ListShape, ObjectShape, Setting, Table } from "./table.js";

/**
 * Checks the table's fields of `given`, and adds them to `stored` in their stored form, with the defaults filled in.
 * The caller refuses unknown names, since it knows which others may stand beside these.
 */
export function checkFields(table: Table, given: Fields, stored: Fields = {}, prefix = ""): Fields {
  for (const row of table.rows) {
    const value = given[row.name];
    const checked = value === undefined && !row.required ? row.default : check(row, value, prefix + row.name);
    if (checked !== undefined) stored[row.storedName] = checked;
  }
  return stored;
}

function check(setting: Setting, value: unknown, field: string): unknown {
  if (value === null && setting.nullable) return null;
  switch (setting.type) {
    case "name":
      return checkName(value, field);
    case "boolean":
      return checkBoolean(value, field);
    case "choice":
      return checkChoice(value, field, setting.choices);
    case "integer":
      return checkInteger(value, field, setting.min, setting.max);
    case "number":
      return checkNumber(value, field, setting.min, setting.max);
    case "duration": {
      // `Math.random() * 1000` is a fair delay, and "1.1s" is not a whole number in floating point.
      const ms = parseDuration(value, field, setting);
      return setting.keepsFraction ? ms : Math.round(ms);
    }
    case "instant":
      return parseInstant(value, field);
    case "object":
      return checkObject(setting, setting.unwrap ? setting.unwrap(value) : value, field);
    case "list":
      return checkList(setting, value, field);
  }
}

function checkObject({ fields, shorthand, finish }: ObjectShape, value: unknown, field: string): Fields {
  const prefix = `${field}.`;
  // A bad shorthand is reported under the name that the user wrote: "lock", and not "lock.key".
  const given =
    shorthand !== undefined && typeof value !== "object"
      ? { [shorthand]: checkName(value, field) }
      : checkOptions(value, field, fields.names, prefix);
  const stored = checkFields(fields, given, {}, prefix);
  finish?.(stored, given, field);
  return stored;
}

function checkList({ of, max, orOne, hasDistinctKeys }: ListShape, value: unknown, field: string): unknown {
  if (!Array.isArray(value)) {
    if (orOne) return check(of, value, field);
    throw invalid(field, "an array", value);
  }
  if (value.length > max) {
    const message = `${field} may list up to ${max} values, but lists ${value.length}.`;
    throw new EvenkeelError("invalid_input", message, { field });
  }
  // Protobuf cannot tell an empty list from none, so every route stores it as none.
  if (value.length === 0) return undefined;
  const items = Array.from(value, (item, index) => check(of, item, `${field}[${index}]`));
  if (hasDistinctKeys) refuseRepeatedKey(items as Fields[], field);
  return items;
}

function refuseRepeatedKey(items: Fields[], listField: string): void {
  for (const [index, { key, scope }] of items.entries()) {
    if (items.findIndex((other) => other.key === key && other.scope === scope) === index) continue;
    const field = `${listField}[${index}].key`;
    const message = `${field} repeats the key ${show(key)}. Give each limit a key of its own.`;
    throw new EvenkeelError("invalid_input", message, { field });
  }
}
