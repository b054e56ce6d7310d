import { readdirSync, readFileSync } from "node:fs";

/** A process as Linux's /proc shows it. */
export interface ProcessStat {
  pid: number;
  parent: number;
  session: number;
  /** Tells a process from a later one with the same id. */
  startedAt: number;
  ownCpuMs: number;
  /** Of its subprocesses that have ended. */
  reapedCpuMs: number;
}

/** The kernel reports CPU time in hundredths of a second on every architecture that Node.js supports. */
const tickMs = 10;

/** Undefined once the process is gone, and on a system with no /proc. */
export function statOf(pid: number): ProcessStat | undefined {
  const text = read(`/proc/${pid}/stat`);
  if (!text) return undefined;
  // The name before these fields may hold spaces and brackets.
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ", 20);
  const at = (index: number) => Number(fields[index]);
  return {
    pid,
    parent: at(1),
    session: at(3),
    startedAt: at(19),
    ownCpuMs: (at(11) + at(12)) * tickMs,
    reapedCpuMs: (at(13) + at(14)) * tickMs,
  };
}

export function residentBytes(pid: number): number {
  return kilobytes(`/proc/${pid}/status`, /^VmRSS:\s*(\d+)/m) ?? 0;
}

/** Counts a share of each page that is shared, as after a fork. Slow for a large process. */
export function proportionalBytes(pid: number): number {
  return kilobytes(`/proc/${pid}/smaps_rollup`, /^Pss:\s*(\d+)/m) ?? residentBytes(pid);
}

/** How many processes the kernel has killed for lack of memory, whether the machine's or a cgroup's. */
export function oomKills(): number {
  return Number(/^oom_kill (\d+)/m.exec(read("/proc/vmstat") ?? "")?.[1] ?? 0);
}

/** The machine's processes. A scan reads only those that are new since the last one. */
export class ProcessTable {
  #known = new Map<number, ProcessStat>();
  #scannedAt = Number.NEGATIVE_INFINITY;

  /** Each as it was when first seen, from a scan at most `maxAgeMs` old. */
  list(maxAgeMs: number): ProcessStat[] {
    const ageMs = performance.now() - this.#scannedAt;
    if (ageMs >= maxAgeMs) {
      // After a long gap an id may belong to another process.
      const before = ageMs < 5_000 ? this.#known : undefined;
      this.#known = new Map();
      for (const pid of pids()) {
        const stat = before?.get(pid) ?? statOf(pid);
        if (stat) this.#known.set(pid, stat);
      }
      this.#scannedAt = performance.now();
    }
    return [...this.#known.values()];
  }
}

const hasProc = process.platform === "linux";

function pids(): number[] {
  try {
    return hasProc ? readdirSync("/proc").map(Number).filter(Number.isInteger) : [];
  } catch {
    return [];
  }
}

function kilobytes(path: string, pattern: RegExp): number | undefined {
  const match = pattern.exec(read(path) ?? "");
  return match ? Number(match[1]) * 1024 : undefined;
}

function read(path: string): string | undefined {
  try {
    return hasProc ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}
