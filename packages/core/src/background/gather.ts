/** What `send` answers for an item that it did not get to. The item goes with a later batch. */
export const later = Symbol("later");

export interface GatherOptions<Item, Answer> {
  /** Answers each item, in order. It must get to at least one. */
  send(items: Item[]): Promise<(Answer | typeof later)[]>;
  /** The most items in a batch. */
  most: number;
  /** Whether a batch's failure would be that of any item. If not, its items are sent again one by one. */
  isEveryones(error: unknown): boolean;
}

interface Caller<Item, Answer> {
  item: Item;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

/**
 * Lets calls that come while others are under way share a batch. None waits for company, and none joins a batch
 * that has left, so each sees all that happened before it was made.
 *
 * Two batches may be under way. One takes the callers who have waited longest, and the other those who came
 * last, so that a single call does not wait for the thousands that somebody made just before it.
 */
export function gather<Item, Answer>(options: GatherOptions<Item, Answer>): (item: Item) => Promise<Answer> {
  const { send, most, isEveryones } = options;
  type Callers = Caller<Item, Answer>[];
  const waiting: Callers = [];
  const freeEnds: ("oldest" | "newest")[] = ["newest", "oldest"];

  /** Returns those who are still to be answered. */
  async function answer(callers: Callers): Promise<Callers> {
    try {
      const answers = await send(callers.map(({ item }) => item));
      for (const [index, each] of answers.entries()) if (each !== later) callers[index]?.resolve(each);
      return callers.filter((_, index) => answers[index] === later);
    } catch (error) {
      for (const caller of callers) {
        if (callers.length === 1 || isEveryones(error)) caller.reject(error);
        else await answer([caller]);
      }
      return [];
    }
  }

  async function serve(end: "oldest" | "newest"): Promise<void> {
    while (waiting.length > 0) {
      if (end === "oldest") waiting.unshift(...(await answer(waiting.splice(0, most))));
      else waiting.push(...(await answer(waiting.splice(-most).reverse())).reverse());
    }
    freeEnds.push(end);
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      const end = freeEnds.pop();
      if (end) void serve(end);
    });
}
