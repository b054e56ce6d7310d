import { messageOf } from "../errors.js";
import type { Logger } from "../logger.js";

/** One bounded step of background work. "more" runs it again at once; `idleMs` shortens the next rest. */
export type Pass = (signal: AbortSignal) => Promise<"more" | "idle" | { idleMs: number }>;

export interface LoopOptions {
  name: string;
  /** The longest rest after an idle pass. Jitter takes up to a fifth off. */
  intervalMs: number;
  /** The longest rest after a failed pass. Default: 2 s. */
  maxBackoffMs?: number;
  logger: Logger;
}

export interface Loop {
  /** Runs the pass as soon as it is free. A back-off is not cut short. */
  wake(): void;
  /** Aborts the pass, then waits for it. */
  stop(): Promise<void>;
}

/** Runs a pass until stopped. An outage is logged at its start, ever more rarely, and at its end. */
export function startLoop(pass: Pass, options: LoopOptions): Loop {
  const { name, intervalMs, maxBackoffMs = 2_000, logger } = options;
  const controller = new AbortController();
  const { signal } = controller;
  let woken = false;
  let failures = 0;
  let endRest: (() => void) | undefined;

  const rest = (ms: number) =>
    new Promise<void>((resolve) => {
      const timer = setTimeout(() => endRest?.(), Math.min(ms, 2 ** 31 - 1));
      endRest = () => {
        clearTimeout(timer);
        endRest = undefined;
        resolve();
      };
    });

  async function step(): Promise<number> {
    woken = false;
    try {
      const result = await pass(signal);
      if (failures > 0) logger.info({ loop: name, failures }, `${name} recovered`);
      failures = 0;
      if (result === "more" || woken) return 0;
      const restMs = intervalMs * (1 - Math.random() / 5);
      return result === "idle" ? restMs : Math.min(restMs, result.idleMs);
    } catch (error) {
      failures += 1;
      if (!signal.aborted && Number.isInteger(Math.log10(failures))) {
        logger.warn({ loop: name, failures, error: messageOf(error) }, `${name} failed and will be retried`);
      }
      return Math.min(maxBackoffMs, 50 * 2 ** failures) * (1 - Math.random() / 2);
    }
  }

  const done = (async () => {
    let restMs = 0;
    while (!signal.aborted) {
      if (restMs > 0 && (failures > 0 || !woken)) await rest(restMs);
      // Lets I/O in between passes that never wait, and gathers what one turn of the event loop brings.
      await new Promise(setImmediate);
      if (!signal.aborted) restMs = await step();
    }
  })();

  return {
    wake() {
      woken = true;
      if (failures === 0) endRest?.();
    },
    stop() {
      controller.abort();
      endRest?.();
      return done;
    },
  };
}
