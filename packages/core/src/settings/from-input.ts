import { randomUUID } from "node:crypto";
import { mapItems } from "./forms.js";
import type { Fields, Setting, Table } from "./table.js";

type Call = (derive: (input: unknown) => unknown, setting: Setting) => unknown;

/**
 * A copy of `options` in which each function that the table allows is replaced by what `call` makes of it.
 * Everything else stays as it is, for the checks to judge.
 */
export function resolveFunctions(table: Table, options: object, call: Call): Fields {
  const resolved: Fields = { ...options };
  for (const row of table.rows) {
    const value = resolved[row.name];
    if (value !== undefined) resolved[row.name] = resolve(row, value, call);
  }
  return resolved;
}

function resolve(setting: Setting, value: unknown, call: Call): unknown {
  if (typeof value === "function")
    return setting.fromInput ? call(value as Parameters<Call>[0], setting) : value;
  if (typeof value !== "object" || value === null) return value;
  if (setting.type === "list") return mapItems(value, (item) => resolve(setting.of, item, call));
  const hasFields = setting.type === "object" && !Array.isArray(value);
  return hasFields ? resolveFunctions(setting.fields, value, call) : value;
}

/** A value that passes the check in place of a function, so that what stands beside it can be checked early. */
export function standIn(setting: Setting): unknown {
  if (!setting.required) return undefined;
  // Two derived keys in one list must not look like one key twice.
  return "min" in setting ? setting.min : randomUUID();
}
