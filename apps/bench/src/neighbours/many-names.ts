import { setTimeout as sleep } from "node:timers/promises";
import { countdown } from "../timing.js";
import { noisy, type Scene } from "./scene.js";

export async function manyQueues(scene: Scene) {
  const names = Array.from({ length: 5_000 }, (_, index) => `queue-${index}`);
  await scene.keepBusy(8, 20);
  const kept = await scene.watchBystander();
  await scene.submit(names.length, (index) => ({ queue: names[index] }));
  const handled = countdown(names.length);
  // A worker lists up to 100 queues.
  const workers = await Promise.all(
    Array.from({ length: names.length / 100 }, (_, index) =>
      scene.work(100, handled.tick, { queues: names.slice(index * 100, (index + 1) * 100) }),
    ),
  );
  await handled.done;
  await Promise.all(workers.map((worker) => worker.stop()));
  return { kept: await kept() };
}

/** Each of 5,000 locks has a line of jobs, and each job a priority of its own. */
export async function manyKeys(scene: Scene) {
  for (let batch = 0; batch < 2; batch++) {
    await scene.submit(10_000, (index) => ({
      lock: `key-${index >> 1}`,
      priority: -(batch * 10_000 + index),
    }));
  }
  const kept = await scene.watchBystander();
  await scene.work(100, () => sleep(20));
  return { kept: await kept() };
}

export async function manySchedules(scene: Scene) {
  const kept = await scene.watchBystander();
  for (let from = 0; from < 2_000; from += 10) {
    const keys = Array.from({ length: 10 }, (_, index) => `schedule-${from + index}`);
    await Promise.all(
      keys.map((key) => scene.direct.schedules.set({ ...noisy, key, cron: "*/2 * * * * *" })),
    );
  }
  await scene.work(100, () => {});
  return { kept: await kept(sleep(4_000)) };
}
