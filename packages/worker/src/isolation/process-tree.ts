import {
  type ProcessStat,
  type ProcessTable,
  proportionalBytes,
  residentBytes,
  statOf,
} from "./process-table.js";

/** The subprocesses of one child, which leads a session of its own. Only Linux shows them. */
export class ProcessTree {
  readonly #root: number;
  readonly #table: ProcessTable;
  /** The start time of each, by id. One that loses its parent stays a member. */
  readonly #members = new Map<number, number>();

  constructor(root: number, table: ProcessTable) {
    this.#root = root;
    this.#table = table;
  }

  /** Looks for new subprocesses. */
  refresh(maxAgeMs: number): void {
    const all = this.#table.list(maxAgeMs);
    this.#living();
    const isMember = (pid: number) => pid === this.#root || this.#members.has(pid);
    for (let size = -1; size !== this.#members.size; ) {
      size = this.#members.size;
      for (const { pid, parent, session, startedAt } of all) {
        if (pid !== this.#root && (isMember(session) || isMember(parent))) this.#members.set(pid, startedAt);
      }
    }
  }

  /** All the CPU time of the subprocesses so far, ended ones included. */
  cpuMs(): number {
    // The root comes first, so a subprocess that ends between the reads is missed once and never counted twice.
    let total = statOf(this.#root)?.reapedCpuMs ?? 0;
    for (const { ownCpuMs, reapedCpuMs } of this.#living()) total += ownCpuMs + reapedCpuMs;
    return total;
  }

  /** The memory of the child and its subprocesses. It is exact only where it matters: above `limitBytes`. */
  bytes(rootBytes: number, limitBytes: number): number {
    const pids = [...this.#members.keys()];
    const resident = pids.reduce((sum, pid) => sum + residentBytes(pid), rootBytes);
    if (resident <= limitBytes || rootBytes > limitBytes) return resident;
    // Between fork and exec a subprocess seems as large as its parent.
    return [this.#root, ...pids].reduce((sum, pid) => sum + proportionalBytes(pid), 0);
  }

  kill(): void {
    this.refresh(0);
    // The groups of members too: a subprocess may have started one of its own.
    for (const pid of [this.#root, ...this.#living().map((stat) => stat.pid)]) {
      forceKill(-pid);
      if (pid !== this.#root) forceKill(pid);
    }
  }

  #living(): ProcessStat[] {
    const living: ProcessStat[] = [];
    for (const [pid, startedAt] of this.#members) {
      const stat = statOf(pid);
      if (stat?.startedAt === startedAt) living.push(stat);
      else this.#members.delete(pid);
    }
    return living;
  }
}

function forceKill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended already, or leads no group.
  }
}
