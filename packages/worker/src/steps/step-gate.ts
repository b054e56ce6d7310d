import type { WatchedPromise } from "./watched-promise.js";

type Operation = { promise?: WatchedPromise<unknown> };

/** The least that held steps wait for those in flight. */
const leastPatienceMs = 5_000;

/** Holds new steps back while an attempt is asked to give way, so that it can end once those in flight are stored. */
export class StepGate {
  #isAsked = false;
  /** An attempt that gave way without having stored anything might never get further. */
  #hasStored = false;
  #held: { operation: Operation; release(): void }[] = [];
  #longestStepMs = 0;
  #timer: NodeJS.Timeout | undefined;
  /** What was in flight when the patience ran out. */
  #slow: readonly object[] = [];

  constructor(private readonly inFlight: ReadonlySet<object>) {}

  get isClosed(): boolean {
    return this.#isAsked && this.#hasStored && !this.#slow.some((flight) => this.inFlight.has(flight));
  }

  /** Whether the handler can go no further without a step that is held. */
  get holdsHandler(): boolean {
    return this.#held.some(({ operation }) => operation.promise?.isAwaited);
  }

  ask(isAsked: boolean): void {
    this.#isAsked = isAsked;
    if (!isAsked) this.release();
  }

  ran(ms: number): void {
    this.#longestStepMs = Math.max(this.#longestStepMs, ms);
  }

  stored(): void {
    this.#hasStored = true;
  }

  hold(operation: Operation): Promise<void> {
    // A step in flight may itself await one that is held, and would then run into the job's timeout.
    this.#timer ??= setTimeout(
      () => {
        this.#slow = [...this.inFlight];
        this.release();
      },
      Math.min(2 ** 31 - 1, Math.max(leastPatienceMs, 2 * this.#longestStepMs)),
    );
    return new Promise((release) => this.#held.push({ operation, release }));
  }

  /** Lets the held steps begin. False when there were none. */
  release(): boolean {
    const held = this.#held;
    this.drop();
    for (const { release } of held) release();
    return held.length > 0;
  }

  /** The held steps never begin. */
  drop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#held = [];
  }
}
