import { limits } from "@evenkeel/core";
import { checkNumber, invalid, sizes } from "@evenkeel/core/kit";
import type { Command } from "commander";
import { connectionFlags } from "../cli/connection.js";
import {
  bytes,
  choice,
  duration,
  flag,
  integer,
  list,
  number,
  type Parser,
  port,
  withFlags,
} from "../cli/flags.js";
import { createLogger, type LogFlags, logFlags } from "../cli/logger.js";
import { stopSignal } from "../cli/stop-signal.js";
import type { WorkerFlags } from "../worker/run-worker.js";

const slots: Parser = (text, name) => {
  if (text === "auto") return text;
  if (/^\d+$/.test(text)) return integer(1)(text, name);
  throw invalid(name, 'a whole number or "auto"', text);
};

const queueWeights: Parser = (text, name) => {
  const weights = new Map<string, number>();
  for (const item of list(text, name)) {
    const [, queue, weight] = /^(.+?) *= *([^=]+)$/.exec(item) ?? [];
    if (!queue || !weight || weights.has(queue))
      throw invalid(name, 'a weight for each queue, named once, such as "mail=3,reports=1"', text);
    const field = `${name} ${queue}`;
    weights.set(queue, checkNumber(number(weight, field), field, limits.minWeight, limits.maxWeight));
  }
  return Object.fromEntries(weights);
};

export function addWorkerCommand(program: Command): void {
  withFlags(
    program
      .command("worker")
      .description("run jobs with the handlers that a module exports")
      .argument("<module>", "a JavaScript or TypeScript file whose default export is an array of handlers"),
    [
      ...connectionFlags(),
      flag("--size <size>", "the largest jobs to take: sm, md or lg", choice(sizes)).default("sm"),
      flag("--queues <names>", "in order of preference (default: default)", list),
      flag(
        "--queue-weights <name=weight,...>",
        "in place of --queues: shares of the worker's time",
        queueWeights,
      ),
      flag("--slots <count>", 'jobs at once, or "auto" to follow the load', slots).default(1),
      flag("--prefetch <count>", "the most quick jobs to hold ready for the slots", integer(0)).default(0),
      flag(
        "--isolation <kind>",
        "process runs each slot in a child; none does not",
        choice(["process", "none"]),
      ).default("process"),
      ...sizes.map((size, index) =>
        flag(
          `--memory-${size} <amount>`,
          `the limit of an isolated ${size} job (default: ${3 * 2 ** index}GB)`,
          bytes,
        ),
      ),
      flag("--connect-timeout <duration>", "how long to wait for a dispatcher at start", duration).default(
        "10s",
      ),
      flag("--kill-after <duration>", "how long a handler has to obey its signal", duration),
      flag("--grace <duration>", "how long running jobs may go on after SIGTERM", duration).default("30s"),
      flag("--probe-port <port>", "serve /healthz and /readyz", port),
      flag("--probe-host <address>", "where the probes listen").default("127.0.0.1"),
      flag("--watch", "restart when the module, or anything that it imports, changes"),
      ...logFlags(),
    ],
    ["worker handlers.ts", "worker dist/handlers.js --size md --queues mail,default --slots auto"],
  ).action(async (module: string, flags: WorkerFlags & LogFlags & { watch?: boolean }) => {
    const { signal, requested } = stopSignal();
    const logger = await createLogger(flags);
    const { recorderFlag, watchWorker } = await import("../worker/watch.js");
    if (flags.watch && !recorderFlag) return watchWorker(module, logger, signal);
    const { runWorker } = await import("../worker/run-worker.js");
    await runWorker(module, flags, logger, requested);
  });
}
