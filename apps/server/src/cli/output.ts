import { stringifyExact } from "../json/exact-json.js";

// Control characters drive a terminal, and the bidirectional ones reorder what it shows.
const unsafe = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Users' text as one line that does nothing but show. The escapes are JSON's, so JSON stays valid. */
export function harmless(text: string): string {
  return text.replace(unsafe, (char) =>
    char === "\n" ? "\\n" : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Prints `data` for a script, or else its form for people. */
export function print({ json }: { json?: boolean }, data: unknown, forPeople: () => string): void {
  process.stdout.write(`${json ? harmless(stringifyExact(data)) : forPeople()}\n`);
}

/** Columns by heading. With no rows it gives `empty`. */
export function table<Row>(
  rows: readonly Row[],
  columns: Record<string, (row: Row) => unknown>,
  empty = "",
): string {
  if (rows.length === 0) return empty;
  const readers = Object.values(columns);
  return align([Object.keys(columns), ...rows.map((row) => readers.map((read) => cell(read(row))))]);
}

/** One labelled value a line. */
export function details(fields: Record<string, unknown>): string {
  return align(Object.entries(fields).map(([label, value]) => [label, cell(value)]));
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Goes to standard error, so that a pipe gets rows alone. */
export function noteNextPage({ json }: { json?: boolean }, next: string | null): void {
  if (next !== null && !json)
    process.stderr.write(`There is more: --after ${harmless(JSON.stringify(next))}\n`);
}

function cell(value: unknown): string {
  if (value === null || value === undefined || value === "") return "-";
  if (value instanceof Date) return value.toISOString().replace(/\.\d+Z$/, "Z");
  if (typeof value === "boolean") return value ? "yes" : "no";
  return harmless(typeof value === "object" ? stringifyExact(value) : String(value));
}

function align(lines: string[][]): string {
  const widths = (lines[0] ?? []).map((_, column) =>
    lines.reduce((width, line) => Math.max(width, line[column]?.length ?? 0), 0),
  );
  const padded = (text: string, column: number) =>
    column === widths.length - 1 ? text : text.padEnd(widths[column] ?? 0);
  return lines.map((line) => line.map(padded).join("  ")).join("\n");
}
