import { setTimeout as sleep } from "node:timers/promises";

type Truthy<T> = Exclude<T, false | 0 | "" | null | undefined>;

/** Polls until `check` gives a truthy value, and returns it. A throw counts as "not yet". */
export async function until<T>(
  check: () => T | Promise<T>,
  { timeoutMs = 30_000, message }: { timeoutMs?: number; message?: string | (() => string) } = {},
): Promise<Truthy<T>> {
  const deadline = performance.now() + timeoutMs;
  for (let pauseMs = 2; ; pauseMs = Math.min(pauseMs * 1.5, 50)) {
    let cause: unknown;
    try {
      const value = await check();
      if (value) return value as Truthy<T>;
    } catch (error) {
      cause = error;
    }
    if (performance.now() > deadline) {
      const what = typeof message === "function" ? message() : (message ?? String(check));
      throw new Error(`Gave up after ${timeoutMs} ms: ${what}`, cause === undefined ? {} : { cause });
    }
    await sleep(pauseMs);
  }
}
