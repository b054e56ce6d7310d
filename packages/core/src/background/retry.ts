import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parseDuration } from "../checks/duration.js";
import { asConfig } from "../checks/values.js";
import { EvenkeelError, hasCode } from "../errors.js";

/** Whether trying again later may help. */
export function isOutage(error: unknown): boolean {
  return hasCode(error, "unavailable", "outcome_unknown");
}

/** The rest after so many failures in a row: it doubles up to 2 s, and jitter takes up to half off. */
export function retryDelayMs(failures: number): number {
  return Math.min(2_000, 50 * 2 ** failures) * (1 - Math.random() / 2);
}

/** Tries calls again for a while after their first failure, until it is stopped. */
export class Retries {
  readonly #forMs: number;
  readonly #stopping = new AbortController();

  constructor(retryFor: unknown = "5s") {
    this.#forMs = asConfig(() => parseDuration(retryFor, "retryFor"));
    setMaxListeners(0, this.#stopping.signal);
  }

  /** Once one try has an unknown outcome, only a success can settle it: a later refusal proves nothing. */
  async run<T>(attempt: () => Promise<T>, shouldRetry: (error: EvenkeelError) => boolean): Promise<T> {
    const { signal } = this.#stopping;
    let unknown: EvenkeelError | undefined;
    let giveUpAt: number | undefined;
    for (let failures = 0; ; failures++) {
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof EvenkeelError)) throw unknown ?? error;
        if (error.code === "outcome_unknown") unknown ??= error;
        giveUpAt ??= performance.now() + this.#forMs;
        const leftMs = giveUpAt - performance.now();
        if (leftMs <= 0 || !shouldRetry(error)) throw unknown ?? error;
        await rest(Math.min(leftMs, retryDelayMs(failures)), signal);
        if (signal.aborted) throw unknown ?? error;
      }
    }
  }

  /** Calls that are resting fail with the error that they had. */
  stop(): void {
    this.#stopping.abort();
  }
}

/** Sleeps, and wakes early and quietly if `signal` aborts. */
export function rest(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}
