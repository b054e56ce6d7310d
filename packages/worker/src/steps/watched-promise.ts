/** What `Promise.race` and its like have been given. Once one of them settles, the others no longer matter to it. */
interface Contest {
  entrants: number;
  isDecided: boolean;
}

/** By the function that settles the combined promise, which is the same for all its entrants. */
const contests = new WeakMap<object, Contest>();

/**
 * A promise that knows whether anybody still waits for it. A wait that has lost a `Promise.race` stays pending like
 * any other, and must neither end the attempt while the handler goes on, nor use up a notification.
 *
 * `await` reads a promise's `constructor`. `Promise.race` reads it too, and then calls `then` with the same function
 * for each entrant. Whatever is not recognised counts as waiting.
 */
export class WatchedPromise<Value> extends Promise<Value> {
  #awaits = 0;
  readonly #followers: { contests: Contest[]; derived: WatchedPromise<unknown> }[] = [];
  #onTouch: (() => void) | undefined;

  /** `onTouch` is called whenever somebody starts to wait for it, or for a promise that is derived from it. */
  static of<Value>(source: Promise<Value>, onTouch?: () => void): WatchedPromise<Value> {
    const promise = new WatchedPromise<Value>((resolve, reject) => void source.then(resolve, reject));
    promise.#onTouch = onTouch;
    return promise;
  }

  static {
    // With `Promise` as its answer, neither `await` nor `Promise.race` wraps this promise in one of their own.
    Object.defineProperty(WatchedPromise.prototype, "constructor", {
      get(this: WatchedPromise<unknown>) {
        if (#awaits in this) {
          this.#awaits += 1;
          this.#onTouch?.();
        }
        return Promise;
      },
    });
  }

  /** Handles its rejection without counting as somebody who waits for it. */
  catchUnwatched(onRejected: (error: unknown) => void): void {
    const [awaits, onTouch] = [this.#awaits, this.#onTouch];
    this.#onTouch = undefined;
    void super.then(undefined, onRejected);
    [this.#awaits, this.#onTouch] = [awaits, onTouch];
  }

  get isAwaited(): boolean {
    return (
      this.#awaits > 0 ||
      this.#followers.some(
        ({ contests, derived }) => !contests.some(({ isDecided }) => isDecided) && !derived.isAbandoned,
      )
    );
  }

  get wasTouched(): boolean {
    return this.#awaits > 0 || this.#followers.length > 0;
  }

  /** It was waited for, and is not any more. */
  get isAbandoned(): boolean {
    return this.#followers.length > 0 && !this.isAwaited;
  }

  get hasRivals(): boolean {
    return this.#followers.some(
      ({ contests, derived }) => (contests[0]?.entrants ?? 0) > 1 || derived.hasRivals,
    );
  }

  // biome-ignore lint/suspicious/noThenProperty: it is a promise.
  override then<Fulfilled = Value, Rejected = never>(
    onFulfilled?: ((value: Value) => Fulfilled | PromiseLike<Fulfilled>) | null,
    onRejected?: ((reason: unknown) => Rejected | PromiseLike<Rejected>) | null,
  ): Promise<Fulfilled | Rejected> {
    const [success, failure] = [enter(onFulfilled), enter(onRejected)];
    // The read of `constructor` that came just before was the contest's, and so was no `await`.
    const awaits = Math.max(0, this.#awaits - (success.entrants > 0 ? 1 : 0));
    const derived = WatchedPromise.of(super.then(onFulfilled, onRejected), this.#onTouch);
    void super.then(
      () => Object.assign(success, { isDecided: true }),
      () => Object.assign(failure, { isDecided: true }),
    );
    this.#awaits = awaits;
    this.#followers.push({ contests: [success, failure], derived });
    return derived;
  }
}

function enter(callback: unknown): Contest {
  // Only the engine's own callbacks are nameless and native. A handler may pass one of its own to several promises.
  const isEngines =
    typeof callback === "function" && callback.name === "" && String(callback).endsWith("{ [native code] }");
  if (!isEngines) return { entrants: 0, isDecided: false };
  const contest = contests.get(callback) ?? { entrants: 0, isDecided: false };
  contests.set(callback, contest);
  contest.entrants += 1;
  return contest;
}
