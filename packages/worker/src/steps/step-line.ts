import { EvenkeelError } from "@evenkeel/core";
import { maxCallLength, type StepCall, type StepRefusal, type StepReplies } from "@evenkeel/core/internal";
import { retryDelayMs } from "@evenkeel/core/kit";
import { stopReason } from "../handlers/stop-reason.js";
import { about } from "./final-errors.js";

/** How long an attempt that must stop still waits for an answer, so that a step that is done is not lost. */
const lastChanceMs = 1_000;

/** One attempt's calls to its dispatcher. Each is repeated through an outage, until the attempt must stop. */
export class StepLine {
  /** For each call that has no answer yet, what rejects it. */
  readonly #pending = new Set<(reason: unknown) => void>();
  #lastChance: NodeJS.Timeout | undefined;
  #hasGivenUp = false;
  #isClosed = false;

  constructor(
    private readonly send: (call: string, answered: (answer: string) => void) => void,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener("abort", this.#giveUpSoon);
  }

  /** `label` names the handler's call in errors. */
  ask<Call extends StepCall>(label: string, call: Call): Promise<StepReplies[Call["type"]]> {
    return new Promise((resolve, reject) => {
      const text = JSON.stringify(call);
      if (text.length > maxCallLength) {
        const message = `It is over the limit of ${maxCallLength} characters of JSON. Spawn in smaller parts.`;
        throw about(label, new EvenkeelError("too_large", message));
      }
      const attempt = (failures: number) => {
        if (!this.#pending.has(reject)) return;
        this.send(text, (answer) => {
          const reply: StepReplies[Call["type"]] & Partial<StepRefusal> = JSON.parse(answer);
          const { error } = reply;
          if (error?.code === "unavailable" || error?.code === "outcome_unknown") {
            setTimeout(attempt, retryDelayMs(failures), failures + 1).unref();
          } else if (this.#pending.delete(reject)) {
            if (error) reject(this.#errorOf(label, error));
            else resolve(reply);
          }
        });
      };
      if (this.#isClosed) return;
      this.#pending.add(reject);
      attempt(0);
      if (this.signal.aborted) this.#giveUpSoon();
    });
  }

  /** The attempt is over, and its calls never settle. */
  close(): void {
    this.#isClosed = true;
    this.#pending.clear();
    clearTimeout(this.#lastChance);
    this.signal.removeEventListener("abort", this.#giveUpSoon);
  }

  /** Rejects the calls that have no answer, and all later ones. False if that freed nothing. */
  giveUp(): boolean {
    this.#hasGivenUp = true;
    const hadAny = this.#pending.size > 0;
    this.#rejectPending();
    return hadAny;
  }

  readonly #giveUpSoon = (): void => {
    // An attempt that has lost its lease has no answer to hope for, and only moments before it counts as stuck.
    if (this.#hasGivenUp || this.signal.reason?.code === "lease_lost") this.giveUp();
    else this.#lastChance ??= setTimeout(this.#rejectPending, lastChanceMs);
  };

  readonly #rejectPending = (): void => {
    clearTimeout(this.#lastChance);
    this.#lastChance = undefined;
    for (const reject of this.#pending) reject(this.signal.reason);
    this.#pending.clear();
  };

  #errorOf(label: string, { code, message, field }: StepRefusal["error"]): unknown {
    if (code === "internal") return new Error(`${label}: ${message}`);
    if (code !== "stale" && code !== "cancelled")
      return about(label, new EvenkeelError(code, message, { field }));
    return this.signal.aborted ? this.signal.reason : stopReason(code === "stale" ? "lease_lost" : code);
  }
}
