import { setTimeout as sleep } from "node:timers/promises";
import { createClient, defineJob } from "@evenkeel/client";
import { silentLogger } from "@evenkeel/core/kit";
import { createWorker, handle } from "@evenkeel/worker";
import { keepBacklog } from "./backlog.js";

export interface Tally {
  handled: number;
  atMs: number;
}

/** A tenant with its own queue, and its own 8 slots of 20 ms jobs. It answers each message with its tally. */
export async function bystander(url: string): Promise<object> {
  const job = { job: "steady", tenant: "bystander", queue: "bystander" };
  const taken = await keepBacklog(createClient({ url }), job, 1_000);
  let handled = 0;
  const steady = handle(defineJob(job.job), async () => {
    taken();
    await sleep(20);
    handled++;
  });
  await createWorker({
    url,
    queues: [job.queue],
    slots: 8,
    logger: silentLogger,
    handlers: [steady],
  }).start();
  process.on("message", () => process.send?.({ handled, atMs: performance.now() } satisfies Tally));
  return {};
}
