import { createHash } from "node:crypto";
import { invalid } from "@evenkeel/core/kit";
import type { Statement } from "./database.js";

/** The namespace that holds one store's tables. */
export interface Schema {
  readonly name: string;
  /** For LISTEN and NOTIFY, whose channels span the database. */
  readonly channel: string;
  render(statement: Statement<unknown>): Rendered;
}

export interface Rendered {
  text: string;
  /** Made from the text, so a pooler that mixes sessions up can never run another statement under it. */
  name: string;
}

export function schemaNamed(name: unknown): Schema {
  // Nothing in such a name can end a quoted identifier, a string or a function's body.
  if (typeof name !== "string" || !/^(?!pg_)[A-Za-z_][\w-]{0,62}$/.test(name)) {
    throw invalid("schema", 'up to 63 letters, digits, "_" and "-", led by a letter and not by "pg_"', name);
  }
  const rendered = new WeakMap<Statement<unknown>, Rendered>();
  return {
    name,
    channel: `evenkeel_${digest(name)}`,
    render(statement) {
      let result = rendered.get(statement);
      if (!result) {
        const text = statement.text.replace(/\bevenkeel\./g, `"${name}".`);
        result = { text, name: `evenkeel_${digest(text)}` };
        rendered.set(statement, result);
      }
      return result;
    },
  };
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 24);
}
