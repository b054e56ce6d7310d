import type { Pass } from "@evenkeel/core/kit";
import type { Health } from "../rounds/health.js";
import type { Settings } from "../settings.js";

/** A database that fails every few seconds must not keep orphaned jobs for ever. */
const maxHolds = 3;

/** Ends expired leases, but not those that only the dispatcher's own absence let expire. */
export class Reaper {
  readonly intervalMs: number;
  #holdUntil = 0;
  #seenRecoveryAt = -Infinity;
  /** Since the last reap. */
  #holds = 0;

  constructor(
    private readonly settings: Settings,
    private readonly health: Health,
    private readonly wakeRounds: () => void,
  ) {
    this.intervalMs = Math.min(settings.timings.leaseMs / 10, 5_000);
  }

  /** Gives workers that waited for this dispatcher the time to reconnect. */
  started(): void {
    this.#holdUntil = performance.now() + this.intervalMs;
  }

  async pass(): ReturnType<Pass> {
    const { health } = this;
    const mayHold = this.#holds < maxHolds;
    if (!health.isKeepingUp && mayHold) return "idle";
    if (health.recoveredAt > this.#seenRecoveryAt && mayHold) {
      this.#holdUntil = health.recoveredAt + 1.5 * this.settings.timings.heartbeatMs;
      this.#holds += 1;
    }
    this.#seenRecoveryAt = health.recoveredAt;
    const holdMs = this.#holdUntil - performance.now();
    if (holdMs > 0) return { idleMs: Math.ceil(holdMs) };
    if (!health.isUp) return "idle";
    const next = await this.reap();
    this.#holds = 0;
    return next;
  }

  async reap(): Promise<"more" | "idle"> {
    const { store, meter, logger } = this.settings;
    try {
      const { reaped, more } = await store.rounds.reap({ meter });
      if (reaped > 0) {
        logger.warn({ attempts: reaped }, "leases expired: their workers died, froze or were cut off");
        this.wakeRounds();
      }
      return more ? "more" : "idle";
    } catch (error) {
      // Health follows the rounds, and with a long poll interval none may have noticed yet.
      this.wakeRounds();
      throw error;
    }
  }
}
