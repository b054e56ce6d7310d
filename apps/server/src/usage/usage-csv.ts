import type { Service, UsageQuery, UsageRow } from "@evenkeel/core";
import { usageFields, usagePeriods } from "@evenkeel/core/internal";
import { stringify } from "csv-stringify/sync";

const amounts = ["attempts", "succeeded", "failed", "slotMs", "cpuMs", "costMs"] as const;

/** The fields that a query's rows have, in their order. */
export function usageColumns({ by = ["tenant"] }: UsageQuery): (keyof UsageRow)[] {
  return [...[...usagePeriods, ...usageFields].filter((field) => by.includes(field)), ...amounts];
}

/** The rows of each page, to the last. */
export async function* usagePages(
  source: Pick<Service, "usage">,
  query: UsageQuery,
): AsyncGenerator<UsageRow[]> {
  let after: string | null | undefined = query.after;
  do {
    const page = await source.usage({ ...query, after });
    yield page.rows;
    after = page.next;
  } while (after !== null);
}

/** Spreadsheets skip white space before a formula's sign, and some take the full-width signs too. */
const likeFormula = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/;

/** Every page as CSV. A name that starts like a formula gets an apostrophe before it, which keeps it text. */
export async function* usageCsv(source: Pick<Service, "usage">, query: UsageQuery): AsyncGenerator<string> {
  let header = true;
  for await (const rows of usagePages(source, query)) {
    yield stringify(rows, {
      header,
      columns: usageColumns(query),
      record_delimiter: "windows",
      // Where a spreadsheet splits at semicolons or tabs, a formula could otherwise start in the middle of a name.
      quoted_match: /[\r\n\t;]/,
      cast: { string: (text) => (likeFormula.test(text) ? `'${text}` : text) },
    });
    header = false;
  }
}
