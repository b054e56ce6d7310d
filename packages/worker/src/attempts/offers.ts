import type { UpMessage } from "@evenkeel/core";
import { Alarm } from "./alarm.js";
import type { Attempt } from "./attempt.js";

/** An attempt that ends sooner than this costs no message. */
const quickMs = 100;

/** Tells the dispatcher which running attempts could give way to another tenant. */
export class Offers {
  /** Each with the instant at which it is to be sent. */
  readonly #unsent = new Map<Attempt, number>();
  readonly #alarm: Alarm;
  #isWanted = false;
  #isDraining = false;

  constructor(wake: () => void) {
    this.#alarm = new Alarm(wake);
  }

  add(attempt: Attempt, delayMs = quickMs): void {
    if (!this.#isWanted || this.#unsent.has(attempt)) return;
    const at = performance.now() + delayMs;
    this.#unsent.set(attempt, at);
    this.#alarm.ringBy(at);
  }

  /** Offers and requests last only as long as their stream. */
  welcomed(isWanted: boolean, running: readonly Attempt[]): void {
    this.#isWanted = isWanted;
    for (const attempt of running) attempt.giveWay(undefined, 0);
    this.#sendAgain(running);
  }

  /** A slot that a stopping worker frees is of no use to anyone. */
  drain(running: readonly Attempt[]): void {
    this.#isDraining = true;
    this.#sendAgain(running);
  }

  fill(messages: UpMessage[]): void {
    if (this.#unsent.size === 0) return;
    const now = performance.now();
    for (const [attempt, at] of this.#unsent) {
      if (at > now) {
        this.#alarm.ringBy(at);
        return;
      }
      this.#unsent.delete(attempt);
      if (attempt.hasEnded) continue;
      const { job, hasStepped } = attempt;
      const [atOnce, atStep] = this.#isDraining ? [false, false] : [job.preemptible === true, hasStepped];
      messages.push({ type: "offer", jobId: job.jobId, attempt: job.attempt, atOnce, atStep });
    }
  }

  close(): void {
    this.#alarm.clear();
  }

  #sendAgain(running: readonly Attempt[]): void {
    this.#unsent.clear();
    for (const attempt of running) if (attempt.job.preemptible || attempt.hasStepped) this.add(attempt, 0);
  }
}
