import type { GiveWayStore, ProcessIdentity, Store, WorkerOffers } from "@evenkeel/core";

/**
 * The test queue's clock stands still while jobs run, so no attempt would ever be old enough to give way. Here
 * `preemptAfter` is the real time for which an offer is kept from the store, which then waits no longer.
 */
export function givingWayInRealTime(
  { givingWay, processes }: Store,
  openQueues: () => readonly string[],
): Pick<Store, "givingWay" | "processes"> {
  if (!givingWay) return { processes };
  const kept: { at: number; workers: readonly WorkerOffers[] }[] = [];
  let worker: ProcessIdentity | undefined;

  const review: GiveWayStore["review"] = async (afterMs) => {
    while (kept[0] && performance.now() - kept[0].at >= afterMs)
      await givingWay.offer(kept.shift()?.workers ?? []);
    // The worker takes every open queue, whichever it named, and a moved clock has let its entry expire.
    if (worker) await processes.beat([{ ...worker, queues: [...openQueues()] }], 1);
    const result = await givingWay.review(0);
    return { ...result, isAtRest: result.isAtRest && kept.length === 0 };
  };

  return {
    givingWay: { offer: async (workers) => void kept.push({ at: performance.now(), workers }), review },
    processes: {
      ...processes,
      beat(identities, ttlMs) {
        worker = identities.find(({ kind }) => kind === "worker") ?? worker;
        return processes.beat(identities, ttlMs);
      },
    },
  };
}
