import { withDeadline } from "./deadline.js";

const listenersOf = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Listens until the returned function is called. Any number may listen to one signal: Node.js itself walks all of a
 * signal's listeners for each that comes or goes, and warns of a leak at the eleventh.
 */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (!signal) return () => {};
  const listeners = listenersOf.get(signal) ?? new Set();
  listenersOf.set(signal, listeners.add(listener));
  if (listeners.size === 1) signal.addEventListener("abort", tellListeners);
  return () => {
    if (listeners.delete(listener) && listeners.size === 0)
      signal.removeEventListener("abort", tellListeners);
  };
}

function tellListeners({ target }: Event): void {
  for (const listener of listenersOf.get(target as AbortSignal) ?? []) listener();
}

/**
 * Like `withDeadline`, for waits that come by the thousand. A signal costs more than the rest of such a wait, so with
 * no timeout `work` gets the caller's own, and must leave no listener on it.
 */
export async function waitWithin<T>(
  deadline: Parameters<typeof withDeadline>[0],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const { timeoutMs, signal } = deadline;
  if (timeoutMs !== undefined || !signal) return withDeadline(deadline, work);
  signal.throwIfAborted();
  return new Promise<T>((resolve, reject) => {
    const stopListening = onAbort(signal, () => reject(signal.reason));
    work(signal).finally(stopListening).then(resolve, reject);
  });
}
