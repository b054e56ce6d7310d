import type { ComponentChildren } from "preact";
import { link, type Params } from "../shell/route.js";

export type Column<Row> = [title: string, cell: (row: Row) => ComponentChildren, look?: "end" | "wide"];

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  /** Keeps the focus on its row while others come and go. */
  keyOf(row: Row): string;
  columns: Column<Row>[];
  empty: ComponentChildren;
}

export function Table<Row>({ label, rows, keyOf, columns, empty }: TableProps<Row>) {
  if (rows.length === 0) return <div class="card">{empty}</div>;
  return (
    <div class="card scrolls">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(([title, , look]) => (
              <th key={title} scope="col" class={look}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(([title, cell, look]) => (
                <td key={title} class={look}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Pages follow a cursor and are never counted. The browser's Back gives the page before. */
export function Pager({ view, params, next }: { view: string; params: Params; next: string | null }) {
  if (!params.after && !next) return null;
  return (
    <nav class="actions pager" aria-label="Pages">
      {params.after && (
        <a class="button" href={link(view, { ...params, after: undefined })}>
          First page
        </a>
      )}
      {next && (
        <a class="button" href={link(view, { ...params, after: next })}>
          Next page
        </a>
      )}
    </nav>
  );
}
