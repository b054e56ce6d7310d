import type { Governor, Reservation } from "@evenkeel/core";

const withdrawalMs = 5;

/** Reserves as a worker does for its credits, and gives one back a round trip after it is recalled. */
export function startIdleWorker(governor: Governor, id: string) {
  const credits = new Set<Reservation>();
  const worker = { credits, recalls: 0, assign };

  function reserve(): void {
    while (credits.size < 1_000) {
      const credit: Reservation | undefined = governor.tryReserve?.({ id }, () => {
        worker.recalls += 1;
        setTimeout(() => credit && credits.delete(credit) && credit.release(), withdrawalMs);
      });
      if (!credit) return;
      credits.add(credit);
    }
  }

  /** Starts a job on the oldest credit, if one is out. */
  function assign(): boolean {
    const [oldest] = credits;
    oldest?.start();
    return oldest !== undefined && credits.delete(oldest);
  }

  governor.watch?.(reserve);
  reserve();
  return worker;
}
