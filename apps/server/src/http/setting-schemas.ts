import { limits } from "@evenkeel/core";
import type { Setting, Table } from "@evenkeel/core/internal";
import { sizes } from "@evenkeel/core/kit";
import { z } from "zod";

export const Name = z.string().min(1).max(limits.nameBytes).describe("At most 255 bytes of UTF-8.");
export const Instant = z.string().meta({ format: "date-time", description: "RFC 3339, with an offset." });
export const Duration = z
  .union([z.number().min(0), z.templateLiteral([z.number(), z.enum(["ms", "s", "m", "h", "d"])])])
  .describe('Milliseconds, or text with a unit such as "30s".');
export const Size = z.enum(sizes);
export const ms = z.number().describe("Milliseconds.");

/** A table's rows as the fields of a request. */
export function requestFields({ rows }: Table): Record<string, z.ZodType> {
  return Object.fromEntries(
    rows.map((row) => {
      const value = row.nullable ? requestSchema(row).nullable() : requestSchema(row);
      const described = row.description === undefined ? value : value.describe(row.description);
      return [row.name, row.required ? described : described.optional()];
    }),
  );
}

function requestSchema(setting: Setting): z.ZodType {
  switch (setting.type) {
    case "name":
      return Name;
    case "boolean":
      return z.boolean();
    case "choice":
      // The document names the sizes once, and refers to them wherever it meets this very schema.
      return setting.choices === sizes ? Size : z.enum(setting.choices);
    case "integer":
      return z
        .int()
        .min(setting.min)
        .max(setting.max ?? limits.count);
    case "number":
      return z.number().min(setting.min).max(setting.max);
    case "duration":
      return Duration;
    case "instant":
      return Instant;
    case "object": {
      const object = z.strictObject(requestFields(setting.fields));
      return setting.shorthand ? Name.or(object) : object;
    }
    case "list": {
      const item = requestSchema(setting.of);
      const items = z.array(item).max(setting.max);
      return setting.orOne ? item.or(items) : items;
    }
  }
}

/** A table's rows as the fields of a reply, which has them all. It states no bounds, so that they can widen. */
export function replyFields({ rows }: Table): Record<string, z.ZodType> {
  return Object.fromEntries(
    rows.map((row) => [row.name, row.nullable ? replySchema(row).nullable() : replySchema(row)]),
  );
}

function replySchema(setting: Setting): z.ZodType {
  switch (setting.type) {
    case "name":
      return z.string();
    case "integer":
      return z.int();
    case "number":
      return z.number();
    case "duration":
      return ms;
    case "object":
      return z.object(replyFields(setting.fields));
    default:
      return requestSchema(setting);
  }
}
