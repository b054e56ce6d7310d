/**
 * Runs `work` with a signal that aborts when `signal` does or the time is up, and rejects at that moment
 * even if `work` is stuck in a call that cannot be aborted.
 */
export async function withDeadline<T>(
  { timeoutMs, signal, onTimeout }: { timeoutMs?: number; signal?: AbortSignal; onTimeout?(): Error },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const forward = () => controller.abort(signal?.reason);
  const timer =
    timeoutMs === undefined ? undefined : setTimeout(() => controller.abort(onTimeout?.()), timeoutMs);
  signal?.addEventListener("abort", forward);
  try {
    return await new Promise<T>((resolve, reject) => {
      controller.signal.addEventListener("abort", () => reject(controller.signal.reason));
      work(controller.signal).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", forward);
  }
}
