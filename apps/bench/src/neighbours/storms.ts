import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { noisy, repeatFor, type Scene } from "./scene.js";

export async function snoozeStorm(scene: Scene) {
  await scene.submit(2_000);
  const kept = await scene.watchBystander();
  await scene.work(500, (job) => job.snooze(1));
  return { kept: await kept() };
}

export async function cancelStorm(scene: Scene) {
  const left = [...(await scene.submit(10_000))];
  const kept = await scene.watchBystander();
  const cancelNext = () => {
    const job = left.pop();
    return job ? scene.client.cancel(job.id) : sleep(100);
  };
  return { kept: await kept(repeatFor(3_000, 32, cancelNext)) };
}

export async function submitFlood(scene: Scene) {
  const kept = await scene.watchBystander();
  const batch = Array.from({ length: 10_000 }, () => noisy);
  return { kept: await kept(repeatFor(3_000, 4, () => scene.client.submitMany(batch))) };
}

/** No index serves a filter by name, and none of the 30,000 jobs matches. */
export async function searchStorm(scene: Scene) {
  for (let batch = 0; batch < 3; batch++) await scene.submit(10_000);
  const kept = await scene.watchBystander();
  const filter = { tenant: noisy.tenant, name: "no such job" };
  const { jobs } = scene.client;
  return {
    kept: await kept(repeatFor(3_000, 32, (caller) => (caller % 2 ? jobs.list(filter) : jobs.count(filter)))),
  };
}

/** Eight callers keep replacing one job, each time putting it off by 1 s, which is also its `maxWait`. */
export async function replaceStorm(scene: Scene, from: "callers" | "transactions") {
  const options = {
    tenant: noisy.tenant,
    delay: "1s",
    queueingLock: { key: "one", onConflict: "replace", maxWait: "1s" },
  } as const;
  const runs: { atMs: number; input: unknown }[] = [];
  await scene.work(8, ({ input }) => void runs.push({ atMs: performance.now(), input }));
  const pool = new pg.Pool({ connectionString: scene.setting.databaseUrl });
  async function replace(input: unknown): Promise<unknown> {
    if (from === "callers") return scene.client.submit(noisy.job, input, options);
    const tx = await pool.connect();
    await tx.query("begin");
    await scene.direct.submit(noisy.job, input, { ...options, tx });
    await sleep(20 + Math.random() * 20);
    await tx.query("commit");
    return tx.release();
  }

  const startMs = performance.now();
  await repeatFor(5_000, 8, replace);
  const marksMs = [startMs, ...runs.map(({ atMs }) => atMs), performance.now()];
  await replace("last");
  const hasLastRun = () => runs.some(({ input }) => input === "last");
  for (let waitedMs = 0; waitedMs < 5_000 && !hasLastRun(); waitedMs += 50) await sleep(50);
  const gapsMs = marksMs.slice(1).map((atMs, index) => atMs - (marksMs[index] ?? atMs));
  return { gapSeconds: Math.max(...gapsMs) / 1_000, lost: hasLastRun() ? 0 : 1 };
}
