import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism, cpus, freemem, totalmem } from "node:os";

/** What the built-in signals know of the machine. Sampling reads files and never starts a process. */
export interface Host {
  /** Undefined for a file that this system does not have or does not show us. */
  read(path: string): string | undefined;
  list(path: string): string[];
  /** The cores that this process may use. */
  cores(): number;
  /** Cumulative, for each of the machine's cores. */
  cpuTimes(): { busyMs: number; idleMs: number }[];
  memory(): { totalBytes: number; availableBytes: number };
}

export const localHost: Host = {
  read: (path) => attempt(() => readFileSync(path, "utf8")),
  list: (path) => attempt(() => readdirSync(path)) ?? [],
  cores: availableParallelism,
  cpuTimes: () =>
    cpus().map(({ times }) => ({
      busyMs: times.user + times.nice + times.sys + times.irq,
      idleMs: times.idle,
    })),
  memory: () => ({
    totalBytes: totalmem(),
    // macOS leaves its cache out of the free memory, so a healthy Mac would always look overloaded.
    availableBytes: process.platform === "darwin" ? totalmem() - process.memoryUsage.rss() : freemem(),
  }),
};

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The number after `key` in a file of `key value` or `key: value` lines. */
export function fieldOf(text: string | undefined, key: string): number | undefined {
  const digits = new RegExp(`^${key}:?\\s+(\\d+)`, "m").exec(text ?? "")?.[1];
  return digits === undefined ? undefined : Number(digits);
}
