import { setTimeout as sleep } from "node:timers/promises";
import { silentLogger } from "@evenkeel/core/kit";
import { createWorker, defineJob, handle } from "@evenkeel/worker";
import { workload } from "./workload.js";

/** One of the demo's worker processes. It goes when the demo does, however that ends. */
export async function runDemoWorker(url: string, stopRequested: Promise<void>): Promise<void> {
  const hold = handle(defineJob<number>(workload.jobName), ({ input, signal }) =>
    sleep(input, null, { signal }),
  );
  const worker = createWorker({
    url,
    handlers: [hold],
    slots: workload.slotsPerWorker,
    logger: silentLogger,
  });
  await Promise.race([worker.start(), stopRequested]);
  if (process.connected) process.send?.("ready");
  await stopRequested;
}
