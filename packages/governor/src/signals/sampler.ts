import type { Logger } from "@evenkeel/core";
import { invalid, messageOf } from "@evenkeel/core/kit";
import type { LoadSignal } from "./load-signal.js";

/** Starts and reads signals. A broken one is logged once and counts as calm, so the others still govern. */
export class Sampler {
  readonly #signals: readonly LoadSignal[];
  readonly #logger: Logger;
  readonly #reported = new Set<LoadSignal>();

  constructor(signals: readonly LoadSignal[], logger: Logger) {
    this.#signals = signals;
    this.#logger = logger;
    for (const signal of signals) this.#guard(signal, () => signal.start?.());
  }

  /** One pressure for each signal. `true` reads as Infinity: overloaded, by an unknown amount. */
  read(concurrency: number): number[] {
    return this.#signals.map(
      (signal) => this.#guard(signal, () => toPressure(signal.sample(concurrency))) ?? 0,
    );
  }

  stop(): void {
    for (const signal of this.#signals) this.#guard(signal, () => signal.stop?.());
  }

  #guard<T>(signal: LoadSignal, call: () => T): T | undefined {
    try {
      return call();
    } catch (error) {
      if (!this.#reported.has(signal)) {
        this.#logger.warn({ signal: signal.name, error: messageOf(error) }, "a load signal failed");
      }
      this.#reported.add(signal);
      return undefined;
    }
  }
}

function toPressure(sample: unknown): number {
  if (typeof sample === "boolean") return sample ? Infinity : 0;
  if (typeof sample === "number" && sample >= 0) return sample;
  // The mistake is reported below; its rejection must not also end the process.
  if (sample instanceof Promise) sample.catch(() => {});
  throw invalid("A sample", "a boolean or a number from 0 up, and not a promise", sample);
}
