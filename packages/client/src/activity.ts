import { EvenkeelError } from "@evenkeel/core";
import { onAbort } from "@evenkeel/core/internal";

/** What a client has under way: calls that `close` waits for, and waits that it ends. */
export class Activity {
  readonly #calls = new Set<Promise<unknown>>();
  readonly #placings = new Set<Promise<unknown>>();
  readonly #waits = new Set<AbortController>();
  #isClosed = false;

  /** Runs a call. `placed` resolves once every event stream that was opened before it can see its effects. */
  call<T>(work: (placed: Promise<unknown> | undefined) => Promise<T>): Promise<T> {
    if (this.#isClosed) return Promise.reject(closed());
    const placed = this.#placings.size > 0 ? Promise.all(this.#placings) : undefined;
    return hold(this.#calls, work(placed));
  }

  /** The same methods, each run as a call. */
  calls<Group extends object>(group: Group, ...names: (keyof Group)[]): Group {
    const methods = names.map((name) => [
      name,
      (...args: unknown[]) =>
        this.call(async (placed) => {
          if (placed) await placed;
          return Reflect.apply(group[name] as (...args: unknown[]) => unknown, group, args);
        }),
    ]);
    return Object.fromEntries(methods);
  }

  /** Holds later calls back until a stream is placed, or has failed to be. */
  placing<T>(stream: Promise<T>): Promise<T> {
    return hold(this.#placings, stream);
  }

  /** A controller that aborts with `signal` and at `close`. Abort it when the wait is over. */
  wait(signal: AbortSignal | undefined): AbortController {
    if (this.#isClosed) throw closed();
    const controller = new AbortController();
    this.#waits.add(controller);
    const stopFollowing = onAbort(signal, () => controller.abort(signal?.reason));
    onAbort(controller.signal, () => {
      this.#waits.delete(controller);
      stopFollowing();
    });
    if (signal?.aborted) controller.abort(signal.reason);
    return controller;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const wait of this.#waits) wait.abort(closed());
    await Promise.all(this.#calls);
  }
}

const closed = () => new EvenkeelError("unavailable", "The client is closed.");

// The caller gets a promise of its own, so that a failure that it ignores is still an unhandled rejection.
async function hold<T>(set: Set<Promise<unknown>>, work: Promise<T>): Promise<T> {
  const forget = () => set.delete(settled);
  const settled: Promise<unknown> = work.then(forget, forget);
  set.add(settled);
  return work;
}
