import type { Report } from "@evenkeel/core";

/** A job that ends sooner than this never has its start written. */
const quickMs = 250;

/**
 * The Started messages of a prefetching worker that the store has not been told of. The store must know of a start
 * only if the worker dies, to count that attempt as lost. A write for each would cost a quick job half as much
 * again, so they wait here, and most are overtaken by their Finished.
 */
export class Starts {
  readonly #waiting = new Map<string, { report: Report; heardAt: number }>();

  get size(): number {
    return this.#waiting.size;
  }

  add(report: Report): void {
    this.#waiting.set(report.jobId, { report, heardAt: performance.now() });
  }

  /** Any other report on the attempt shows that it has started. */
  overtake({ jobId, attempt }: Report): void {
    if (this.#waiting.get(jobId)?.report.attempt === attempt) this.#waiting.delete(jobId);
  }

  /** Removes them as reports for a round: all of them, or those whose jobs have turned out not to be quick. */
  take(which: "all" | "slow"): Report[] {
    const now = performance.now();
    const reports: Report[] = [];
    for (const [jobId, { report, heardAt }] of this.#waiting) {
      if (which === "slow" && now - heardAt < quickMs) break;
      reports.push({ ...report, slotMs: now - heardAt, isStart: true });
      this.#waiting.delete(jobId);
    }
    return reports;
  }
}
