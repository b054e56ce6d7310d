import { constants } from "node:os";

/**
 * Aborts at the first SIGINT or SIGTERM; another one ends the process at once. It also aborts when a parent that
 * opened an IPC channel closes it or dies, which is the only graceful stop that Windows allows a parent.
 */
export function stopSignal(): { signal: AbortSignal; requested: Promise<void> } {
  const controller = new AbortController();
  const { signal } = controller;
  let firstAt: number | undefined;
  const requested = new Promise<void>((resolve) => signal.addEventListener("abort", () => resolve()));
  for (const name of ["SIGINT", "SIGTERM"] as const) {
    process.on(name, () => {
      // npm and pnpm pass on a Ctrl-C that the terminal has already delivered.
      firstAt ??= performance.now();
      if (performance.now() - firstAt > 1_000) process.exit(128 + constants.signals[name]);
      controller.abort();
    });
  }
  process.once("disconnect", () => controller.abort());
  if (process.connected === false) controller.abort();
  return { signal, requested };
}
