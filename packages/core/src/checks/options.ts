import { EvenkeelError } from "../errors.js";
import { invalid, show } from "./values.js";

/** Refuses anything but an object with only the `known` keys. `prefix` leads a nested field's name. */
export function checkOptions<Key extends string>(
  value: unknown,
  what: string,
  known: readonly Key[],
  prefix = "",
): { [K in Key]?: unknown } {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw invalid(what, "an object", value);
  }
  for (const key of Object.keys(value)) {
    if ((known as readonly string[]).includes(key)) continue;
    const field = prefix + key;
    throw new EvenkeelError(
      "invalid_input",
      `Unknown option ${show(field)} in ${what}. ${suggest(key, known)}`,
      {
        field,
      },
    );
  }
  return value;
}

/** "Did you mean …?" for a near miss, and otherwise the whole list. */
export function suggest(word: string, known: readonly string[]): string {
  const typed = word.slice(0, 64).toLowerCase();
  const [nearest] = known
    .map((name) => {
      const lower = name.toLowerCase();
      const extended = lower.length > 3 && typed.startsWith(lower);
      return { name, edits: Math.min(editDistance(typed, lower), extended ? 2 : Infinity) };
    })
    .sort((a, b) => a.edits - b.edits);
  if (nearest && nearest.edits <= Math.max(2, typed.length / 3)) return `Did you mean ${show(nearest.name)}?`;
  return known.length > 0 ? `Use one of: ${known.join(", ")}.` : "It takes none.";
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 0; row < a.length; row++) {
    const current = [row + 1];
    for (let column = 0; column < b.length; column++) {
      const replace = (above[column] ?? 0) + (a[row] === b[column] ? 0 : 1);
      current.push(Math.min(replace, (above[column + 1] ?? 0) + 1, (current[column] ?? 0) + 1));
    }
    above = current;
  }
  return above[b.length] ?? 0;
}
