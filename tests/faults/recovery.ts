import { until } from "@evenkeel/test-support/servers";
import { type Cluster, leaseMs } from "./cluster.js";
import type { Load } from "./load.js";

export const patienceMs = 90_000;

/** Call it as a fault ends. The clock for work starts once the processes that the fault ended are up again. */
export async function awaitRecovery(cluster: Cluster, load: Load) {
  const [orphansMs, workMs] = await Promise.all([
    timed(() => orphansEnd(cluster, Date.now())),
    cluster.revive().then(() => timed(() => workResumes(cluster, load))),
  ]);
  return { orphansMs, workMs };
}

/** Every lease from before now has been renewed or has ended. */
function orphansEnd({ sql }: Cluster, nowMs: number) {
  const orphans = "select id from evenkeel.job_states where worker_id is not null and lease_expires_at <= $1";
  return until(async () => (await sql(orphans, [nowMs + leaseMs])).length === 0, {
    timeoutMs: patienceMs,
    message: "orphaned attempts to end",
  });
}

/** Every replica takes a new job, and every worker finishes one. */
function workResumes({ workers, replicas, store }: Cluster, load: Load) {
  return Promise.all(
    workers.map(async ({ process: { name } }, index) => {
      const replica = replicas[index % replicas.length];
      const probe = { tenant: "probes", queue: name, maxAttempts: 100 };
      const id = await until(async () => (await load.submit(replica.client, [probe]))[0], {
        timeoutMs: patienceMs,
        message: `${replica.process.name} to take a job`,
      });
      await until(async () => (await store.jobs.get(id)).state === "succeeded", {
        timeoutMs: patienceMs,
        message: `${name} to finish job ${id}`,
      });
    }),
  );
}

async function timed(work: () => Promise<unknown>) {
  const since = performance.now();
  await work();
  return Math.round(performance.now() - since);
}
