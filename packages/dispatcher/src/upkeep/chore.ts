import type { Logger } from "@evenkeel/core";
import { type Loop, type Pass, startLoop } from "@evenkeel/core/kit";

/** Under load there is always more, and a caller of `drain` must still get its answer. */
const maxDrainPasses = 100;
const never = new AbortController().signal;

/** A pass that a loop runs, and that a caller can also run and await. The two never overlap. */
export class Chore {
  #loop: Loop | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly name: string,
    private readonly intervalMs: number,
    private readonly pass: Pass,
  ) {}

  start(logger: Logger): void {
    const { name, intervalMs } = this;
    this.#loop = startLoop((signal) => this.#inTurn(this.pass, signal), { name, intervalMs, logger });
  }

  readonly wake = (): void => this.#loop?.wake();

  /** Runs the pass, or a stand-in for it, until it has no more to do. */
  async drain(pass = this.pass): Promise<void> {
    for (let passes = 0; passes < maxDrainPasses; passes++) {
      if ((await this.#inTurn(pass, never)) !== "more") return;
    }
  }

  async stop(): Promise<void> {
    await this.#loop?.stop();
    await this.#last;
  }

  #inTurn(pass: Pass, signal: AbortSignal): ReturnType<Pass> {
    const result = this.#last.then(() => pass(signal));
    this.#last = result.catch(() => {});
    return result;
  }
}
