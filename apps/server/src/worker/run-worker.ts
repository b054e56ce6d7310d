import { setTimeout as sleep } from "node:timers/promises";
import { type Duration, EvenkeelError, type Logger, type Size } from "@evenkeel/core";
import { hasInvisibleEdge } from "@evenkeel/core/internal";
import { hasCode, parseDuration } from "@evenkeel/core/kit";
import { createWorker, type Worker, type WorkerOptions } from "@evenkeel/worker";
import { type ConnectionOptions, connectionOf } from "../cli/connection.js";
import { prepareLoader, registerLoader } from "../modules/typescript.js";
import { withTeardown } from "../serve/teardown.js";
import { serveProbes } from "./probes.js";
import { recorderFlag } from "./watch.js";

export interface WorkerFlags extends ConnectionOptions {
  size: Size;
  queues?: string[];
  queueWeights?: Record<string, number>;
  slots: number | "auto";
  prefetch: number;
  isolation: "process" | "none";
  memorySm?: number;
  memoryMd?: number;
  memoryLg?: number;
  killAfter?: Duration;
  connectTimeout: Duration;
  grace: Duration;
  probePort?: number;
  probeHost: string;
}

/** Runs a worker until `stopRequested`, and then lets its jobs finish. Rejects at once when a handler is stuck. */
export async function runWorker(
  module: string,
  flags: WorkerFlags,
  logger: Logger,
  stopRequested: Promise<void>,
): Promise<void> {
  const { size, queueWeights, slots, prefetch, killAfter, grace, probePort, probeHost } = flags;
  if (flags.queues && queueWeights) {
    throw new EvenkeelError(
      "invalid_config",
      "--queues cannot be used with --queue-weights. Remove one of the two.",
    );
  }
  const queues = queueWeights ? Object.keys(queueWeights) : (flags.queues ?? ["default"]);
  let onStuck: WorkerOptions["onStuck"];
  const stuck = new Promise<never>((_resolve, reject) => {
    onStuck = ({ id }) => {
      const message = `The handler of job ${id} ignores its signal, so the worker exits before the job can run elsewhere. Obey job.signal, or use --isolation process.`;
      reject(new EvenkeelError("timeout", message));
    };
  });
  for (const queue of queues.filter(hasInvisibleEdge)) {
    logger.warn(
      { queue },
      "A queue's name starts or ends with an invisible character, which makes it a different queue",
    );
  }
  if (flags.isolation === "process" && !recorderFlag && mayBeWatched()) {
    logger.warn(
      {},
      "node --watch and tsx watch do not see handlers, which load in child processes. Pass --watch to evenkeel worker",
    );
  }
  const code = await loadingOf(module, flags, logger);
  const worker = createWorker({
    ...connectionOf(flags),
    ...code,
    size,
    ...(queueWeights ? { queueWeights } : { queues }),
    slots,
    prefetch,
    killAfter,
    onStuck,
    logger,
  });

  async function work(): Promise<void> {
    const { stop } = await withTeardown(async (atStop) => {
      const probes = probePort === undefined ? undefined : await serveProbes(probeHost, probePort, worker);
      atStop(() => probes?.close());
      atStop(() => worker.stop({ grace }));
      const started = startPatiently(worker, flags.connectTimeout, logger).then(() => true);
      if (await Promise.race([started, stopRequested])) {
        logger.info({ workerId: worker.id, size, queues, slots, probeUrl: probes?.url }, "working");
      }
      return {};
    });
    await stopRequested;
    logger.info({ grace }, "stopping");
    await stop();
  }
  await Promise.race([work(), stuck]);
}

/** `node --watch` sets this variable. The tsx command preloads this file, whether or not it watches. */
function mayBeWatched(): boolean {
  return (
    "WATCH_REPORT_DEPENDENCIES" in process.env ||
    process.execArgv.some((flag) => /tsx.dist.preflight/.test(flag))
  );
}

/** A worker and its dispatcher are often started together, and the worker is up first. */
async function startPatiently(worker: Worker, timeout: Duration, logger: Logger): Promise<void> {
  const deadline = performance.now() + parseDuration(timeout, "--connect-timeout");
  for (let tries = 1; ; tries++) {
    try {
      return await worker.start();
    } catch (error) {
      if (!hasCode(error, "unavailable") || performance.now() >= deadline) throw error;
      if (tries === 1) logger.warn({ error: error.message }, "waiting for a dispatcher");
      await sleep(500);
    }
  }
}

/** Where the handlers run, with tsx in that process when they are TypeScript. */
async function loadingOf(module: string, flags: WorkerFlags, logger: Logger): Promise<WorkerOptions> {
  const { isolation, memorySm: sm, memoryMd: md, memoryLg: lg } = flags;
  const memory = sm || md || lg ? { sm, md, lg } : undefined;
  const loader = prepareLoader(module, logger);
  if (!loader) return { module, isolation, memory };
  const execArgv = ["--import", loader, ...(recorderFlag ? [recorderFlag] : [])];
  if (isolation === "process") return { module, isolation, memory, execArgv };
  await registerLoader();
  return { module, isolation, memory };
}
