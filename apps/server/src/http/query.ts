import { EvenkeelError } from "@evenkeel/core";
import { checkOptions } from "@evenkeel/core/kit";
import type { z } from "zod";

/** A URL's query as the values that the schema describes: numbers as numbers, and lists split at commas. */
export function readQuery(url: string, schema: z.ZodObject | undefined): Record<string, unknown> {
  const start = url.indexOf("?");
  const text = start === -1 ? "" : url.slice(start + 1);
  const query: Record<string, unknown> = {};
  if (text === "") return query;
  try {
    // URLSearchParams would turn a bad escape into U+FFFD, and so name another tenant.
    decodeURIComponent(text);
  } catch {
    throw new EvenkeelError("invalid_input", "The query is not percent-encoded UTF-8.");
  }

  const parameters = new URLSearchParams(text);
  const fields: Record<string, z.ZodType> = schema?.shape ?? {};
  checkOptions(Object.fromEntries(parameters), "the query", Object.keys(fields));
  for (const [name, field] of Object.entries(fields)) {
    // A blank filter is no filter. A blank tenant is refused, as it would show every tenant's data.
    const values = parameters.getAll(name).filter((value) => value !== "" || name === "tenant");
    const [value] = values;
    if (value === undefined) continue;
    if (field.safeParse([]).success) {
      query[name] = values.flatMap((list) => list.split(","));
    } else if (values.length > 1) {
      throw new EvenkeelError("invalid_input", `${name} appears twice in the query.`, { field: name });
    } else {
      query[name] = /^-?\d+(\.\d+)?$/.test(value) && field.safeParse(1).success ? Number(value) : value;
    }
  }
  return query;
}
