import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { keepBacklog } from "./backlog.js";
import { noisy, type Scene } from "./scene.js";

/** Random, so that PostgreSQL cannot compress it away. */
export const bulkyText = (bytes: number) => randomBytes(bytes).toString("base64url").slice(0, bytes);

export async function bulkyErrors(scene: Scene) {
  const kept = await scene.watchBystander();
  const error = Object.assign(new Error("This job always fails."), { stack: bulkyText(8_000) });
  await scene.submit(2_000, () => ({ maxAttempts: 1_000, backoff: { initial: "100ms", max: "100ms" } }));
  await scene.work(100, () => Promise.reject(error));
  // Each job's list of errors grows with its attempts, and so may the harm.
  await sleep(2_000);
  return { kept: await kept() };
}

export async function bulkyProgress(scene: Scene) {
  const kept = await scene.watchBystander();
  const text = bulkyText(3_500);
  await scene.submit(500);
  await scene.work(500, async (job) => {
    for (let step = 0; ; step++) {
      job.progress({ step, text });
      await sleep(100);
    }
  });
  return { kept: await kept() };
}

export async function bulkyInputs(scene: Scene) {
  const taken = await keepBacklog(scene.direct, { ...noisy, input: bulkyText(900_000) }, 30);
  const kept = await scene.watchBystander();
  await scene.work(8, () => {
    taken();
    return sleep(20);
  });
  return { kept: await kept() };
}
