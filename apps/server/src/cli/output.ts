import { escapeInvisible, showName } from "@evenkeel/core/internal";
import { stringifyExact } from "../json/exact-json.js";

/** Users' text as one line that does nothing but show. */
export const harmless = escapeInvisible;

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

/** Something that the user should know beside the result. It goes to standard error, which scripts leave alone. */
export function note(text: string): void {
  process.stderr.write(`evenkeel: ${harmless(text)}\n`);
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
  return typeof value === "object" ? harmless(stringifyExact(value)) : showName(String(value));
}

function align(lines: string[][]): string {
  const widths = (lines[0] ?? []).map((_, column) =>
    lines.reduce((width, line) => Math.max(width, line[column]?.length ?? 0), 0),
  );
  const padded = (text: string, column: number) =>
    column === widths.length - 1 ? text : text.padEnd(widths[column] ?? 0);
  return lines.map((line) => line.map(padded).join("  ")).join("\n");
}
