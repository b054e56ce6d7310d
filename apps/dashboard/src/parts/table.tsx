import type { ComponentChildren } from "preact";
import type { ViewName } from "../shell/access.js";
import { link, type Params } from "../shell/route.js";
import { useHeldRows } from "./held-rows.js";

/** "end" is for numbers, "wide" takes the room that is left, and "action" stays in view when the table scrolls. */
export type Column<Row> = [
  title: string,
  cell: (row: Row) => ComponentChildren,
  look?: "end" | "wide" | "action",
];

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  /** Keeps the focus on its row while others come and go. */
  keyOf(row: Row): string;
  columns: (Column<Row> | false)[];
  /** Where the titles of the columns that can be sorted by lead, and which of them is in force. */
  sorts?: Record<string, { href: string; way: false | "ascending" | "descending" }>;
  empty: ComponentChildren;
}

export function Table<Row>({ label, rows, keyOf, columns: given, sorts, empty }: TableProps<Row>) {
  const { shown, listeners } = useHeldRows(rows, keyOf);
  const columns = given.filter((column) => column !== false);
  if (shown.length === 0) return <div class="card">{empty}</div>;
  return (
    <div class="card scrolls" {...listeners}>
      <table aria-label={label} class={sorts && "sortable"}>
        <thead>
          <tr>
            {columns.map(([title, , look]) => (
              <th key={title} scope="col" class={look} aria-sort={sorts?.[title]?.way || undefined}>
                {sorts?.[title] ? <a href={sorts[title].href}>{title}</a> : title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map(({ key, row, isGone }) => (
            <tr key={key} class={isGone ? "gone" : undefined}>
              {columns.map(([title, cell, look]) => (
                <td key={title} class={look} data-label={title}>
                  {isGone && look === "action" ? <span class="muted small">Left the list</span> : cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** The browser's Back gives the page before. */
export function Pager({ view, params, next }: { view: ViewName; params: Params; next: string | null }) {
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

/** For a list that is paged by position. Anything else in `after`, such as a cursor from an old link, is the start. */
export function slice({ after = "" }: Params, size = 50) {
  const offset = /^\d{1,9}$/.test(after) ? Number(after) : 0;
  return {
    query: { offset: `${offset}`, limit: `${size}` },
    of: <Row,>(rows: readonly Row[]) => rows.slice(offset, offset + size),
    next: (total: number) => (total > offset + size ? `${offset + size}` : null),
  };
}
