import { setTimeout as sleep } from "node:timers/promises";

export async function timeMs(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

export const perSecond = (count: number, ms: number) => (count * 1_000) / ms;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

/** The runner ends a trial that takes too long, which bounds this. */
export async function pollUntil(check: () => boolean | Promise<boolean>, intervalMs = 1): Promise<void> {
  while (!(await check())) await sleep(intervalMs);
}

/** `done` resolves on the `count`th `tick`. */
export function countdown(count: number): { tick(): void; done: Promise<void> } {
  let left = count;
  let finish = () => {};
  const done = new Promise<void>((resolve) => {
    finish = resolve;
  });
  return { tick: () => void (--left === 0 && finish()), done };
}
