import type { Run, Runner } from "../attempts/runner.js";
import { HandlerRun } from "./handler-run.js";
import type { HandlerSet } from "./handler-set.js";

/** Runs handlers in this process, where nothing can stop one by force. */
export function createLocalRunner(handlers: HandlerSet): Runner {
  return {
    idle: Number.POSITIVE_INFINITY,
    isHealthy: true,
    run(job, observer) {
      const handler = handlers.byName.get(job.name);
      if (handler) return new HandlerRun(handler, job, observer, handlers);
      queueMicrotask(() => observer.ended({ type: "unknown_handler" }));
      return nothingToStop;
    },
    expect() {},
    async close() {},
  };
}

const nothingToStop: Run = { stop() {} };
