import { EvenkeelError } from "@evenkeel/core";
import { invalid } from "@evenkeel/core/kit";
import type { Job } from "./job.js";
import { isJobVerdict } from "./verdict.js";

/**
 * Wraps every handler. `next` runs the rest, and resolves with the handler's value or a verdict, or rejects with its
 * error. What a middleware returns or throws takes the place of that, except that returning nothing keeps a result.
 */
export type Middleware = (job: Job, next: () => Promise<unknown>) => unknown;

export function checkMiddleware(value: unknown = []): Middleware[] {
  if (!Array.isArray(value)) throw invalid("middleware", "an array of functions", value);
  return Array.from(value, (item: unknown, index) => {
    if (typeof item !== "function") throw invalid(`middleware[${index}]`, "a function of (job, next)", item);
    return item as Middleware;
  });
}

/** Runs `handler` inside the list, with its first item outermost. It never settles before the handler has. */
export async function throughMiddleware(
  list: readonly Middleware[],
  job: Job,
  handler: () => Promise<unknown>,
  index = 0,
): Promise<unknown> {
  const middleware = list[index];
  if (!middleware) return handler();
  const misuse = (fault: string) =>
    new EvenkeelError("invalid_config", `middleware[${index}] ${fault}`, { field: `middleware[${index}]` });
  let inner: Promise<unknown> | undefined;
  let hasInnerSettled = false;
  let hasReturned = false;
  let repeated: EvenkeelError | undefined;

  function next(): Promise<unknown> {
    if (inner || hasReturned) {
      repeated = misuse("called next() twice, or after it had returned. To run the job again, throw.");
      return observed(Promise.reject(repeated));
    }
    inner = throughMiddleware(list, job, handler, index + 1).finally(() => {
      hasInnerSettled = true;
    });
    return observed(inner);
  }

  let result: unknown;
  let wasAwaited: boolean;
  try {
    result = await middleware(job, next);
  } finally {
    hasReturned = true;
    wasAwaited = hasInnerSettled;
    // The slot and the lease must stay taken while the handler runs, even if its middleware has given up on it.
    await inner?.catch(() => {});
  }
  if (repeated) throw repeated;
  if (!inner) {
    if (isJobVerdict(result)) return result;
    throw misuse('never called next(). Write "return next()", or return job.snooze(…) or job.discard(…).');
  }
  // A middleware that did not wait for the handler cannot have seen its error, and so cannot have forgiven it.
  if (!wasAwaited) await inner;
  return result === undefined ? inner.catch(() => undefined) : result;
}

/** A rejection that a middleware ignores must fail its job, and not the process. */
function observed<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}
