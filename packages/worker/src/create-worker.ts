import { randomUUID } from "node:crypto";
import { availableParallelism } from "node:os";
import { type Duration, EvenkeelError } from "@evenkeel/core";
import { checkOptions, parseDuration } from "@evenkeel/core/kit";
import { createGovernor, type ManagedGovernor } from "@evenkeel/governor";
import type { Runner } from "./attempts/runner.js";
import { loadHandlers } from "./handlers/handler-set.js";
import { createLocalRunner } from "./handlers/local-runner.js";
import { ChildPool } from "./isolation/child-pool.js";
import { checkWorkerOptions, type Settings, type WorkerOptions } from "./options.js";
import { Shift } from "./shift.js";
import { closeShift, windDown } from "./wind-down.js";

/** Runs jobs from a dispatcher. Bad options throw at once; a bad module or address rejects `start`. */
export function createWorker(options: WorkerOptions): Worker {
  const settings = checkWorkerOptions(options);
  const { logger } = settings;
  let id = randomUUID();
  let shift: Shift | undefined;
  let current: Start | undefined;

  async function begin(start: Start): Promise<void> {
    const endpoint = await settings.openEndpoint();
    const runner = await openRunner(settings);
    start.runner = runner;
    const { slots } = settings;
    if (slots === "auto")
      start.ownGovernor = createGovernor({ maxConcurrency: maxAutoSlots(settings), logger });
    await start.ownGovernor?.start();
    const budget = start.ownGovernor ?? (slots as Exclude<typeof slots, "auto">);
    if (typeof budget !== "number" && !budget.isRunning) {
      const message = "The governor is not running. Call governor.start() before worker.start().";
      throw new EvenkeelError("invalid_config", message, { field: "governor" });
    }
    if (start.isStopping) return;

    if (shift) id = randomUUID();
    shift = start.shift = new Shift(id, settings, { endpoint, runner, budget });
    await shift.link.open();
  }

  async function release(start: Start): Promise<void> {
    if (start.shift) closeShift(start.shift, logger);
    await Promise.all([start.runner?.close(), start.ownGovernor?.stop()]);
    current = undefined;
  }

  return {
    get id() {
      return id;
    },
    get isReady() {
      return (
        current?.shift?.link.isHealthy === true && !current.isStopping && current.runner?.isHealthy === true
      );
    },
    get isLive() {
      return !shift?.attempts.all.some((attempt) => attempt.isStuck);
    },
    get running() {
      return shift?.attempts.size ?? 0;
    },

    start() {
      if (current?.isStopping) {
        return Promise.reject(
          new EvenkeelError("conflict", "The worker is stopping. Wait for stop() first."),
        );
      }
      const start = current ?? { isStopping: false };
      current = start;
      start.started ??= begin(start).catch(async (error: unknown) => {
        start.released ??= release(start);
        await start.released;
        throw error;
      });
      return start.started;
    },

    async stop(stopOptions = {}) {
      const { grace = "30s" } = checkOptions(stopOptions, "the options of stop", ["grace"]);
      const graceMs = parseDuration(grace, "grace");
      const start = current;
      if (!start) return;
      start.isStopping = true;
      if (start.shift) await windDown(start.shift, graceMs);
      else await start.started?.catch(() => {});
      start.released ??= release(start);
      await start.released;
    },
  };
}

export interface Worker {
  /** Unique to each start. It is the `workerId` of a job's errors. */
  readonly id: string;
  /** Started, not stopping, and heard by a dispatcher. For a readiness probe. */
  readonly isReady: boolean;
  /** False while a handler is stuck, which only a restart cures. An outage does not count. For a liveness probe. */
  readonly isLive: boolean;
  /** How many handlers are running. */
  readonly running: number;
  /** Resolves once a dispatcher has welcomed it. From then on it reconnects by itself, for as long as it takes. */
  start(): Promise<void>;
  /** Takes no more jobs, waits `grace` (default 30 s) for those that run, and hands the rest back with no failure. */
  stop(options?: { grace?: Duration }): Promise<void>;
}

/** What one call of `start` has opened so far. */
interface Start {
  isStopping: boolean;
  started?: Promise<void>;
  released?: Promise<void>;
  runner?: Runner;
  ownGovernor?: ManagedGovernor;
  shift?: Shift;
}

/** Jobs that wait on I/O overload nothing, so they reach the maximum, and under isolation each is a process. */
function maxAutoSlots({ code }: Settings): number | undefined {
  return code.type === "isolated" ? Math.min(8 * availableParallelism(), 64) : undefined;
}

async function openRunner({ code, size, slots, logger }: Settings): Promise<Runner> {
  if (code.type === "handlers") return createLocalRunner(code);
  if (code.type === "isolated") {
    return ChildPool.open({ ...code, size, minimum: typeof slots === "number" ? slots : 1, logger });
  }
  const loaded = await loadHandlers(code.url);
  return createLocalRunner({
    byName: loaded.byName,
    tracing: code.tracing ?? loaded.tracing,
    middleware: [...code.middleware, ...loaded.middleware],
  });
}
