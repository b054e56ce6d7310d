type Element = string | number | bigint | boolean | null | undefined;

/** A PostgreSQL array literal, with one element for each row. Pass it as `$1::text::uuid[]` and the like. */
export function arrayOf<Row>(rows: Iterable<Row>, pick: (row: Row) => Element): string {
  let literal = "";
  for (const row of rows) {
    const value = pick(row);
    if (literal !== "") literal += ",";
    if (typeof value === "string")
      literal += `"${special.test(value) ? value.replace(specials, "\\$&") : value}"`;
    else literal += value ?? "NULL";
  }
  return `{${literal}}`;
}

export function listOf(values: Iterable<Element>): string {
  return arrayOf(values, (value) => value);
}

const special = /["\\]/;
const specials = /["\\]/g;
