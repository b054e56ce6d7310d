import type { Pass } from "@evenkeel/core/kit";
import type { Session } from "../sessions/session.js";
import type { Settings } from "../settings.js";

/** Passes cancel requests on to this replica's workers. The verdict on an attempt's next heartbeat is the fallback. */
export function cancelPass({ store, timings }: Settings, workers: ReadonlyMap<string, Session>): Pass {
  let told = new Set<string>();

  return async () => {
    // A worker that holds an attempt names it in every heartbeat.
    const busySince = performance.now() - 2 * timings.heartbeatMs;
    const workerIds: string[] = [];
    for (const [workerId, session] of workers) if (session.busyAt > busySince) workerIds.push(workerId);
    const requests = workerIds.length > 0 ? await store.rounds.cancelRequests(workerIds) : [];

    const toldNow = new Set<string>();
    for (const { workerId, jobId, attempt } of requests) {
      const session = workers.get(workerId);
      if (!session) continue;
      const key = `${session.worker?.session} ${attempt} ${jobId}`;
      if (!told.has(key)) session.tell({ type: "cancel", jobId, attempt, reason: "cancelled" });
      // A Cancel that overtakes its Assign means nothing to the worker, so one that might is sent again.
      if (told.has(key) || session.creditsOnOffer === 0) toldNow.add(key);
    }
    told = toldNow;
    return "idle";
  };
}
