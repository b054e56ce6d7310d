export type Element = string | number | bigint | boolean | null | undefined;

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

/**
 * Many rows as one, with a JSON array for each column, as `select json_agg(id) as id, …` gives them. The driver's
 * cost is by the field, so for hundreds of rows this is several times as quick. Every array is null when there are none.
 */
export type InColumns<Row> = { [Name in keyof Row]: Row[Name][] | null };

export function rowsOf<Row>(columns: InColumns<Row>): Row[] {
  const rows: Partial<Row>[] = [];
  for (const name in columns) {
    for (const [index, value] of (columns[name] ?? []).entries()) {
      rows[index] ??= {};
      rows[index][name] = value;
    }
  }
  return rows as Row[];
}
