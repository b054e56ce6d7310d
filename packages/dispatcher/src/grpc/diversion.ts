import type { Socket } from "node:net";
import { EvenkeelError, type Logger } from "@evenkeel/core";
import { type Loop, startLoop } from "@evenkeel/core/kit";

export interface Condition {
  isHealthy(): boolean;
  /** False as soon as a round is late, which is long before a silent database counts as lost. */
  isKeepingUp(): boolean;
  heartbeatMs: number;
  logger: Logger;
}

/** gRPC libraries give each address of a name 250 ms, and then also try the next. This lets two more overtake. */
const holdMs = 750;
/** One failed round, as when the leader is lost, is no reason to move anybody. */
const graceMs = 1_000;

/**
 * Steers workers and clients to other replicas while this one's rounds fail. It needs nothing of them but that they
 * reconnect. New connections are answered late and not refused: this may be the only replica, or all may have lost
 * the database, and then callers and health probes should still hear why.
 */
export class Diversion {
  readonly #held = new Map<Socket, NodeJS.Timeout>();
  readonly #loop: Loop;
  #nextEvictionAt: number | undefined;

  constructor(
    private readonly condition: Condition,
    private readonly port: { serve(socket: Socket): void; evict(reason: EvenkeelError): void },
  ) {
    // Polled, as a round that hangs changes the condition with no event to say so.
    this.#loop = startLoop(async () => this.#pass(), {
      name: "diversion",
      intervalMs: 200,
      logger: condition.logger,
    });
  }

  admit(socket: Socket): void {
    if (this.condition.isKeepingUp()) {
      this.port.serve(socket);
    } else {
      this.#held.set(
        socket,
        setTimeout(() => this.#release(socket), holdMs),
      );
      this.#loop.wake();
    }
  }

  async stop(): Promise<void> {
    await this.#loop.stop();
    for (const socket of this.#held.keys()) socket.destroy();
    this.#releaseAll();
  }

  #pass(): "idle" | { idleMs: number } {
    const { isHealthy, isKeepingUp, heartbeatMs } = this.condition;
    if (isKeepingUp()) this.#releaseAll();
    const now = performance.now();
    this.#nextEvictionAt = isHealthy() ? undefined : (this.#nextEvictionAt ?? now + graceMs);
    if (now >= (this.#nextEvictionAt ?? Infinity)) {
      // Those who come back, having found nothing better, are sent off again: another replica may have recovered.
      this.#nextEvictionAt = now + Math.max(graceMs, heartbeatMs);
      this.port.evict(
        new EvenkeelError("unavailable", "This dispatcher's rounds fail. Try another replica."),
      );
    }
    return this.#held.size > 0 ? { idleMs: 20 } : "idle";
  }

  #releaseAll(): void {
    for (const socket of this.#held.keys()) this.#release(socket);
  }

  #release(socket: Socket): void {
    clearTimeout(this.#held.get(socket));
    this.#held.delete(socket);
    if (!socket.destroyed) this.port.serve(socket);
  }
}
