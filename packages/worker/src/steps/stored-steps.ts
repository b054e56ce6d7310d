import type { StoredStep } from "@evenkeel/core";
import type { StepLine } from "./step-line.js";

export type StepKey = Pick<StoredStep, "kind" | "name" | "part">;

interface Finished {
  value: string | undefined;
  /** Its place among the job's steps, by the time at which they finished. */
  order: number;
}

/** What earlier attempts have stored. Values go back in the order in which they came, so a race keeps its winner. */
export class StoredSteps {
  readonly #finished = new Map<string, Finished>();
  readonly #unfinished = new Set<string>();
  /** The next to be given back is the last. */
  readonly #asked: { order: number; give(): void }[] = [];

  async load(line: StepLine, label: string): Promise<void> {
    let after: string | undefined;
    let order = 0;
    do {
      const page = await line.ask(label, { type: "read", after });
      for (const step of page.steps) {
        if (step.finishedAtMs === null) this.#unfinished.add(keyOf(step));
        else this.#finished.set(keyOf(step), { value: step.value, order: order++ });
      }
      after = page.next ?? undefined;
    } while (after !== undefined);
  }

  hasBegun(key: StepKey): boolean {
    return this.#unfinished.has(keyOf(key));
  }

  /** The step's JSON once it is its turn, or undefined if it is not stored. */
  take(key: StepKey): Promise<string | undefined> | undefined {
    const step = this.#finished.get(keyOf(key));
    if (!step) return undefined;
    this.#finished.delete(keyOf(key));
    return new Promise((resolve) => {
      let [low, high] = [0, this.#asked.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if ((this.#asked[middle]?.order ?? 0) > step.order) low = middle + 1;
        else high = middle;
      }
      this.#asked.splice(low, 0, { order: step.order, give: () => resolve(step.value) });
    });
  }

  /** Gives back one value. False when none was asked for. */
  giveNext(): boolean {
    const next = this.#asked.pop();
    next?.give();
    return next !== undefined;
  }
}

const keyOf = ({ kind, name, part = "" }: StepKey) => `${kind}\0${name}\0${part}`;
