import type { History } from "@evenkeel/contract-tests/history";
import { until } from "@evenkeel/test-support/servers";
import type { Cluster } from "./cluster.js";
import { readRuns } from "./journal.js";
import type { Load } from "./load.js";

/** The attempts that were leased to a worker when it was killed. */
export interface Hold {
  slots: number;
  attempts: { jobId: string; attempt: number }[];
}

const leasedTo = `
  select job.id as "jobId", job.attempt from evenkeel.job_states job
  join evenkeel.processes worker on worker.id = job.worker_id where worker.pid = $1`;

/** Gives a worker quick jobs until it has more unstarted ones than slots, which only prefetch explains, and kills it. */
export async function killPrefetchHolder({ sql, replicas, folder }: Cluster, load: Load, { process, slots }) {
  const burst = Array.from({ length: 20 * slots }, () => ({ tenant: "burst", queue: process.name }));
  const waiting = "select from evenkeel.lanes where queue = $1 and ready > $2";
  async function tryToCatch() {
    if ((await sql(waiting, [process.name, 5 * slots])).length === 0)
      await load.submit(replicas[0].client, burst);
    // Frozen, it can neither start a job nor hand one back between the look and the kill.
    return process.frozen(async () => {
      const hold: Hold = { slots, attempts: await sql(leasedTo, [process.pid]) };
      if (hold.attempts.length <= slots || unstarted(hold, readRuns(folder)).length <= slots)
        return undefined;
      await process.end("SIGKILL");
      return hold;
    });
  }
  return { hold: await until(tryToCatch, { message: `${process.name} to hold prefetched jobs` }) };
}

/** An attempt that was sent for a free slot is lost with its worker. Every other unstarted one must go back for free. */
export function checkHold(hold: Hold, { runs, events }: History): string[] {
  const blamed = unstarted(hold, runs).filter((held) => {
    const { outcome, slotMs } = events.find((event) => event.ended && isSame(event, held))?.ended ?? {};
    return outcome !== "returned" || slotMs !== 0;
  });
  if (blamed.length <= hold.slots) return [];
  return [
    `A worker of ${hold.slots} slots died, and these attempts counted with no start: ${JSON.stringify(blamed)}`,
  ];
}

const isSame = (a, b) => a.jobId === b.jobId && a.attempt === b.attempt;
const unstarted = ({ attempts }: Hold, runs) =>
  attempts.filter((held) => !runs.some((run) => isSame(run, held)));
