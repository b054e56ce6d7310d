import type { TenantLimits } from "@evenkeel/core";
import { type Fields, limitsFromStored, type Row, type Table } from "@evenkeel/core/internal";

// A limit's column is its stored name in snake case, such as `max_backlog`. A limit with fields has a column for
// each, such as `rate_limit` and `rate_per_ms`.

export function limitColumns({ rows }: Table, prefix = ""): string[] {
  return rows.flatMap((row) =>
    row.type === "object" ? limitColumns(row.fields, `${columnOf(row, prefix)}_`) : columnOf(row, prefix),
  );
}

/** The values for `limitColumns`, in their order. */
export function limitValues({ rows }: Table, limits: object | null | undefined): (number | null)[] {
  return rows.flatMap((row) => {
    const value = (limits as Fields | null | undefined)?.[row.name];
    return row.type === "object"
      ? limitValues(row.fields, value as object | null)
      : ((value as number) ?? null);
  });
}

export function limitsOf<Limits extends TenantLimits>(table: Table, columns: object): Limits {
  return limitsFromStored(table, readColumns(table, columns as Fields, ""));
}

function readColumns({ rows }: Table, columns: Fields, prefix: string): Fields {
  const stored: Fields = {};
  for (const row of rows) {
    const column = columnOf(row, prefix);
    if (row.type !== "object") {
      stored[row.storedName] = columns[column];
      continue;
    }
    const fields = readColumns(row.fields, columns, `${column}_`);
    stored[row.storedName] = Object.values(fields).includes(null) ? null : fields;
  }
  return stored;
}

function columnOf({ storedName }: Row, prefix: string): string {
  return prefix + storedName.replaceAll(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}
