import { setTimeout as sleep } from "node:timers/promises";
import { EvenkeelError } from "../errors.js";

/** A search that takes no longer than this costs the database too little to be followed by a rest. */
const quickMs = 10;
const longestRestMs = 1_000;
const longestWaitMs = 15_000;

/**
 * A search may read every job of its tenant. So searches of the same tenants run one at a time, and while more are
 * waiting, a slow one is followed by a rest. One tenant then cannot take all of the pool or of the database's cores.
 */
export function searchesInTurn(): <Found>(
  tenants: readonly string[] | undefined,
  search: () => Promise<Found>,
) => Promise<Found> {
  /** For each line: its last search, which resolves with the rest that the next one owes. */
  const lasts = new Map<string, Promise<number>>();

  return async (tenants, search) => {
    // Only an operator searches all tenants at once.
    if (tenants === undefined) return search();
    const line = JSON.stringify(tenants.toSorted());
    const before = lasts.get(line);
    let pass = (_restMs: number) => {};
    const own = new Promise<number>((resolve) => {
      pass = resolve;
    });
    lasts.set(line, own);
    const askedAt = performance.now();
    const restMs = (await before) ?? 0;
    if (restMs > 0) await sleep(restMs);
    const startedAt = performance.now();
    try {
      // Its caller has most likely given up, and a line of such searches would never get shorter.
      if (startedAt - askedAt > longestWaitMs) throw tooMany();
      return await search();
    } finally {
      if (lasts.get(line) === own) lasts.delete(line);
      pass(Math.min(longestRestMs, 2 * (performance.now() - startedAt - quickMs)));
    }
  };
}

const tooMany = () =>
  new EvenkeelError(
    "unavailable",
    "Too many searches of this tenant's jobs are waiting. Make fewer at once, or narrow them by state.",
  );
