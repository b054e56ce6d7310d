import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "@evenkeel/worker";
import { farAway } from "../trials/remote.js";
import { keepBacklog } from "./backlog.js";
import { bulkyText } from "./bulky-values.js";
import { noisy, type Scene } from "./scene.js";

// In these rows, the noisy tenant and an equal one use the same worker.

const equal = { ...noisy, tenant: "equal" };

export async function instantJobs(scene: Scene, end: "return" | "throw") {
  const taken = await keepBacklog(scene.direct, { ...noisy, maxAttempts: 1 }, 5_000);
  await scene.submit(500, () => equal);
  const held = slotsHeld(1_000, 4_000);
  await scene.work(8, (job) => {
    if (job.tenant === equal.tenant) return held.run(job, 100);
    taken();
    if (end === "throw") throw new Error("This job always fails.");
  });
  return { slots: await held.by(equal.tenant) };
}

export async function highEstimate(scene: Scene, times: number) {
  await scene.submit(2_000, (index) => (index % 2 === 0 ? { estCost: 500 * times } : equal));
  const held = slotsHeld(5_000, 8_000);
  await scene.work(40, (job) => held.run(job, 500));
  const [own, other] = await Promise.all([held.by(noisy.tenant), held.by(equal.tenant)]);
  return { percentOff: 100 * Math.abs((2 * own) / (own + other) - 1) };
}

/** The server's lease is 5 s here, so the healthy jobs of 7 s each need a renewal to get through. */
export async function bulkyResults(scene: Scene, slots: number, roundTripMs: number) {
  const healthy = 10;
  const output = bulkyText(900_000);
  const url = roundTripMs > 0 ? await farAway(scene.server.grpcUrl, roundTripMs) : scene.server.grpcUrl;
  const jobs = await scene.submit(healthy, () => ({ ...equal, maxAttempts: 1 }));
  await scene.work(
    slots,
    ({ tenant, signal }) => (tenant === equal.tenant ? sleep(7_000, null, { signal }) : output),
    { url },
  );
  await scene.submit(1_000);
  const ends = await Promise.allSettled(jobs.map(({ id }) => scene.direct.result(id, { timeout: "60s" })));
  return { lost: ends.filter(({ status }) => status === "rejected").length };
}

/** The mean number of slots in which each tenant's handlers run, over a window that counts from the first job. */
function slotsHeld(fromMs: number, toMs: number) {
  const heldMs = new Map<string, number>();
  let firstMs: number | undefined;
  let longestMs = 0;
  const elapsedMs = () => (firstMs === undefined ? 0 : performance.now() - firstMs);
  return {
    async run({ tenant }: Job, jobMs: number): Promise<void> {
      firstMs ??= performance.now();
      longestMs = Math.max(longestMs, jobMs);
      const startMs = elapsedMs();
      await sleep(jobMs);
      const insideMs = Math.min(elapsedMs(), toMs) - Math.max(startMs, fromMs);
      heldMs.set(tenant, (heldMs.get(tenant) ?? 0) + Math.max(0, insideMs));
    },
    async by(tenant: string): Promise<number> {
      while (elapsedMs() < toMs + longestMs) await sleep(100);
      return (heldMs.get(tenant) ?? 0) / (toMs - fromMs);
    },
  };
}
