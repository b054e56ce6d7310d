import { createHash } from "node:crypto";

export type Random = ReturnType<typeof createRandom>;

/** The same name gives the same choices. */
export function createRandom(name: string) {
  let draws = 0;
  const next = () => createHash("sha256").update(`${name} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (least: number, most: number) => least + Math.floor(next() * (most - least + 1));
  return {
    next,
    between,
    chance: (share: number) => next() < share,
    pick: <T>(items: readonly T[]) => items[between(0, items.length - 1)],
    shuffle: <T>(items: readonly T[]) =>
      items
        .map((item) => ({ item, place: next() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}
