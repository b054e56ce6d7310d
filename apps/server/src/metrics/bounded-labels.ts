/** What every name beyond the bound is counted under. */
export const otherLabel = "(other)";

/** Users choose queue and tier names, so only the first `max` that are seen become labels. */
export function boundedLabels(max: number): (name: string) => string {
  const known = new Set<string>();
  return (name) => {
    if (known.size < max) known.add(name);
    return known.has(name) ? name : otherLabel;
  };
}
