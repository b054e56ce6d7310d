import type { LoadSignal } from "./load-signal.js";

const probeMs = 25;

/**
 * The length of the stall that an event would have met, on average. `monitorEventLoopDelay` would not do: it
 * weighs a stall of a second like one quiet tick, and loses the stall that follows each reset.
 */
export function createEventLoopSignal(maxDelayMs: number): LoadSignal {
  let timer: NodeJS.Timeout | undefined;
  let probedAt = 0;
  let elapsedMs = 0;
  let weighted = 0;

  function probe(): void {
    const gapMs = performance.now() - probedAt;
    probedAt += gapMs;
    elapsedMs += gapMs;
    weighted += gapMs * Math.max(0, gapMs - probeMs);
  }

  return {
    name: "eventLoop",
    start() {
      probedAt = performance.now();
      timer = setInterval(probe, probeMs).unref();
    },
    stop: () => clearInterval(timer),
    sample() {
      probe();
      const delayMs = elapsedMs > 0 ? weighted / elapsedMs : 0;
      elapsedMs = 0;
      weighted = 0;
      return delayMs / maxDelayMs;
    },
  };
}
