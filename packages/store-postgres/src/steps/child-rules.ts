import type { NewChild } from "@evenkeel/core";
import { rulesOf } from "../submit/batch.js";

/** The parent comes first in a child's rules, so that SQL can tell a child, and whose it is, without parsing them. */
export function childRules(child: NewChild): string {
  const rest = rulesOf(child);
  return `{"parent":${JSON.stringify(child.parent)}${rest === undefined ? "}" : `,${rest.slice(1)}`}`;
}

/** How those rules begin, up to the parent's id. */
export const childPrefix = '{"parent":{"id":"';
