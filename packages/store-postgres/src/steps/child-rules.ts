import type { NewChild } from "@evenkeel/core";
import { type Parent, parentagesIn, withTagsOf } from "@evenkeel/core/internal";
import { rulesOf } from "../submit/batch.js";

/**
 * The children's different rules, and the number of each child's among them, from 1. Most parts have only one.
 * The parent comes first in them, so that SQL can tell a child, and whose it is, without parsing them.
 */
export function childRules(parent: Parent, group: string, children: readonly NewChild[]) {
  const texts: string[] = [];
  const [inLane, elsewhere] = parentagesIn(parent, group);
  const known = [new Map<string | undefined, number>(), new Map<string | undefined, number>()] as const;
  const numbers = children.map((child) => {
    const isInLane = child.queue === parent.queue && child.size === parent.size;
    const own = rulesOf(withTagsOf(parent, child));
    const seen = known[isInLane ? 0 : 1];
    if (!seen.has(own)) {
      const rest = own === undefined ? "}" : `,${own.slice(1)}`;
      seen.set(own, texts.push(`{"parent":${JSON.stringify(isInLane ? inLane : elsewhere)}${rest}`));
    }
    return seen.get(own);
  });
  return { texts, numbers };
}

/** How those rules begin, up to the parent's id. */
export const childPrefix = '{"parent":{"id":"';
