import { setTimeout as sleep } from "node:timers/promises";
import type { Setting } from "../contenders/contender.js";
import { type Evenkeel, openEvenkeel, toRequest } from "../contenders/evenkeel.js";
import { median, perSecond, pollUntil, timeMs } from "../timing.js";
import { startReplica, startWorkers } from "./remote.js";
import { drainJobs, submitAll, type Trial } from "./trial.js";

export const overGrpc: Record<string, Trial> = {
  "grpc/100 slots": (setting) => drain(setting, { count: 1, slots: 100 }),
  "grpc/1 slot": (setting) => drain(setting, { count: 1, slots: 1, jobs: 1_500 }),
  "grpc/200 workers": (setting) => drain(setting, { count: 200, slots: 1 }),
  "replicas/1": (setting) => drain(setting, { count: 3, slots: 100, replicas: 1, jobs: 60_000 }),
  "replicas/3": (setting) => drain(setting, { count: 3, slots: 100, replicas: 3, jobs: 60_000 }),
  "memory/1M jobs and 1,000 streams": memory,
};

/**
 * The start of the other processes must not be timed, and the intake must. So the jobs wait in an open transaction
 * while the workers connect, and the clock starts with its commit.
 */
async function drain(
  setting: Setting,
  options: { count: number; slots: number; replicas?: number; jobs?: number },
) {
  const { count, slots, replicas = 1, jobs = drainJobs } = options;
  const evenkeel = await openEvenkeel(setting);
  const tx = await evenkeel.sql.connect();
  await tx.query("begin");
  await submitAll(
    { submitMany: (inputs) => evenkeel.client.submitMany(inputs.map(toRequest), { tx }) },
    jobs,
  );
  await tx.query("analyze");
  const others = await Promise.all(
    Array.from({ length: replicas - 1 }, () => startReplica(setting.databaseUrl)),
  );
  const urls = [await evenkeel.dispatcher.listen({ port: 0 }), ...others].map(({ url }) => url);
  await startWorkers({ urls, count, slots });
  const drainMs = await timeMs(async () => {
    await tx.query("commit");
    if (replicas === 1) await pollUntil(() => evenkeel.ended.count >= jobs, 5);
    else
      await pollUntil(
        async () =>
          (await evenkeel.client.queues.list()).every(({ ready, running }) => ready + running === 0),
        20,
      );
  });
  return { drain: perSecond(jobs, drainMs) };
}

/** A dispatcher in a process of its own serves 1,000 one-slot workers for ten minutes, while 1M jobs wait. */
async function memory(setting: Setting) {
  const waiting = 1_000_000;
  const evenkeel = await openEvenkeel(setting);
  const replica = await startReplica(setting.databaseUrl);
  const emptyMb = await replica.rssMb();
  await backlog(evenkeel, waiting, 10_000);
  const backlogMb = await replica.rssMb();
  await startWorkers({ urls: [replica.url], count: 1_000, slots: 1 });
  await evenkeel.client.queues.resume("default");
  const samplesMb: number[] = [];
  for (const endMs = performance.now() + 600_000; performance.now() < endMs; await sleep(5_000)) {
    const [queue] = await evenkeel.client.queues.list();
    await submitAll(evenkeel, waiting - (queue?.ready ?? 0));
    samplesMb.push(await replica.rssMb());
  }
  const tenth = Math.floor(samplesMb.length / 10);
  const secondMinuteMb = median(samplesMb.slice(tenth, 2 * tenth));
  return {
    emptyMb,
    backlogMb,
    secondMinuteMb,
    lastMinuteMb: median(samplesMb.slice(-tenth)),
    peakMb: Math.max(...samplesMb),
  };
}

async function backlog(evenkeel: Evenkeel, jobs: number, batch: number): Promise<void> {
  await evenkeel.client.queues.pause("default");
  await submitAll(evenkeel, jobs, 10, batch);
  await pollUntil(
    async () => (await evenkeel.sql.query("select from evenkeel.arrivals limit 1")).rowCount === 0,
    10,
  );
}
