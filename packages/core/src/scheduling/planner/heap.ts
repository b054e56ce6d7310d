/** A binary min-heap whose top may be changed in place. */
export class Heap<Item> {
  readonly #items: Item[];
  readonly #compare: (a: Item, b: Item) => number;

  /** Takes `items` over. */
  constructor(items: Item[], compare: (a: Item, b: Item) => number) {
    this.#items = items;
    this.#compare = compare;
    for (let index = (items.length >> 1) - 1; index >= 0; index--) this.#sink(index);
  }

  get top(): Item | undefined {
    return this.#items[0];
  }

  dropTop(): void {
    const last = this.#items.pop();
    if (last === undefined || this.#items.length === 0) return;
    this.#items[0] = last;
    this.#sink(0);
  }

  topChanged(): void {
    this.#sink(0);
  }

  #sink(from: number): void {
    const items = this.#items;
    const item = items[from];
    if (item === undefined) return;
    let index = from;
    for (;;) {
      let at = 2 * index + 1;
      let child = items[at];
      const right = items[at + 1];
      if (child !== undefined && right !== undefined && this.#compare(right, child) < 0) {
        child = right;
        at += 1;
      }
      if (child === undefined || this.#compare(child, item) >= 0) break;
      items[index] = child;
      index = at;
    }
    items[index] = item;
  }
}
