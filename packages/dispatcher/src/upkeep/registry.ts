import { hostname } from "node:os";
import { limits, type ProcessIdentity } from "@evenkeel/core";
import type { Pass } from "@evenkeel/core/kit";
import type { Session } from "../sessions/session.js";
import type { Settings } from "../settings.js";

/** Keeps the store's list of processes true for this dispatcher and its workers. */
export class Registry {
  readonly self: ProcessIdentity;
  #joined = new Set<string>();
  #left = new Set<string>();
  #beatAt = -Infinity;

  constructor(
    private readonly settings: Settings,
    id: string,
    private readonly workers: ReadonlyMap<string, Session>,
  ) {
    this.self = {
      id,
      kind: "dispatcher",
      host: hostname(),
      pid: process.pid,
      size: null,
      queues: [],
      slots: 0,
    };
  }

  joined(workerId: string): void {
    this.#left.delete(workerId);
    this.#joined.add(workerId);
  }

  /** Only a goodbye removes a worker. One whose stream broke may be with another replica, or else expires. */
  closed(workerId: string, isGoodbye: boolean): void {
    this.#joined.delete(workerId);
    if (isGoodbye && this.#left.size < limits.streams) this.#left.add(workerId);
  }

  /** Whatever a failed pass leaves undone, the next full beat or the entry's expiry puts right. */
  async pass(): ReturnType<Pass> {
    const { store, timings } = this.settings;
    const now = performance.now();
    const isBeatDue = now - this.#beatAt >= timings.heartbeatMs * 0.75;
    const processes = isBeatDue ? [this.self] : [];
    for (const workerId of isBeatDue ? this.workers.keys() : this.#joined) {
      const session = this.workers.get(workerId);
      if (!session?.worker || now - session.heardAt > 2 * timings.heartbeatMs) continue;
      const { host, pid, size, queues, slots } = session.worker;
      processes.push({ id: workerId, kind: "worker", host, pid, size, queues, slots });
    }
    const left = [...this.#left];
    this.#joined = new Set();
    this.#left = new Set();

    for (let start = 0; start < processes.length; start += limits.pageSize) {
      await store.processes.beat(processes.slice(start, start + limits.pageSize), timings.leaseMs);
    }
    if (left.length > 0) await store.processes.remove(left);
    if (isBeatDue) {
      await store.processes.prune();
      this.#beatAt = now;
    }
    return { idleMs: Math.max(1, this.#beatAt + timings.heartbeatMs - performance.now()) };
  }

  async leave(): Promise<void> {
    await this.settings.store.processes.remove([this.self.id, ...this.#left]);
  }
}
