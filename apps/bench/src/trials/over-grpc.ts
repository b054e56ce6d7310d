import { setTimeout as sleep } from "node:timers/promises";
import type { Setting } from "../contenders/contender.js";
import { openEvenkeel, toRequest } from "../contenders/evenkeel.js";
import { median, perSecond, pollUntil, timeMs } from "../timing.js";
import { type Memory, startReplica, startWorkers } from "./remote.js";
import { startServer } from "./server.js";
import { drainJobs, scaled, submitAll, type Trial } from "./trial.js";

export const overGrpc: Record<string, Trial> = {
  "grpc/100 slots": (setting) => drain(setting, { count: 1, slots: 100 }),
  "grpc/1 slot": (setting) => drain(setting, { count: 1, slots: 1, jobs: 1_000 }),
  "grpc/200 workers": (setting) => drain(setting, { count: 200, slots: 1 }),
  "replicas/1": (setting) => drain(setting, { count: 3, slots: 100, replicas: 1, jobs: 60_000 }),
  "replicas/3": (setting) => drain(setting, { count: 3, slots: 100, replicas: 3, jobs: 60_000 }),
  "memory/server": (setting) =>
    memory(setting, () => startServer(setting, []).then((server) => ({ ...server, url: server.grpcUrl }))),
  "memory/library": (setting) => memory(setting, () => startReplica(setting.databaseUrl)),
};

/**
 * Each replica has a process, and the workers share another. Their start must not be timed, and the intake must.
 * So the jobs wait in an open transaction while everything connects, and the clock starts with its commit.
 */
async function drain(
  setting: Setting,
  options: { count: number; slots: number; replicas?: number; jobs?: number },
) {
  const { count, slots, replicas = 1 } = options;
  const jobs = scaled(setting, options.jobs ?? drainJobs);
  const { client, sql } = await openEvenkeel(setting);
  const started = await Promise.all(
    Array.from({ length: replicas }, () => startReplica(setting.databaseUrl)),
  );
  const workers = await startWorkers({ urls: started.map(({ url }) => url), count, slots, jobs });
  const tx = await sql.connect();
  await tx.query("begin");
  await submitAll({ submitMany: (inputs) => client.submitMany(inputs.map(toRequest), { tx }) }, jobs);
  await tx.query("analyze");
  const drainMs = await timeMs(async () => {
    await Promise.all([tx.query("commit"), workers.allHandled()]);
    await pollUntil(async () => (await client.queues.list()).every(({ running }) => running === 0));
  });
  return { drain: perSecond(jobs, drainMs) };
}

/** A dispatcher in a process of its own serves 1,000 one-slot workers, while 1M jobs wait. */
async function memory(
  setting: Setting,
  start: () => Promise<{ url: string; memory(): Memory | Promise<Memory> }>,
) {
  const waiting = scaled(setting, 1_000_000);
  const evenkeel = await openEvenkeel(setting);
  const replica = await start();
  const emptyMb = (await replica.memory()).rssMb;
  await submitAll(evenkeel, waiting, 10, 10_000);
  await evenkeel.takenIn();
  const backlogMb = (await replica.memory()).rssMb;
  await startWorkers({ urls: [replica.url], count: 1_000, slots: 1 });
  const byMinuteMb: number[][] = [];
  const startMs = performance.now();
  for (let atMs = 0; atMs < setting.memorySeconds * 1_000; atMs = performance.now() - startMs) {
    const [queue] = await evenkeel.client.queues.list();
    await Promise.all([submitAll(evenkeel, waiting - (queue?.ready ?? 0)), sleep(5_000)]);
    const minute = Math.floor(atMs / 60_000);
    byMinuteMb[minute] = [...(byMinuteMb[minute] ?? []), (await replica.memory()).rssMb];
  }
  const { rssMb: lastMb, peakMb } = await replica.memory();
  const { 1: second = [], 9: tenth } = byMinuteMb;
  return { emptyMb, backlogMb, lastMb, peakMb, ...(tenth && { growth: median(tenth) / median(second) }) };
}
