import type { Report } from "@evenkeel/core";

interface Entry {
  report: Report;
  bytes: number;
  /** The last frame that had arrived in full before this report. */
  afterFrame: number;
}

/** One stream's reports that no round has committed yet. Reading removes nothing, so a failed round loses none. */
export class Inbox {
  #entries: Entry[] = [];
  #bytes = 0;

  /** `total` counts the bytes of all the dispatcher's inboxes. */
  constructor(private readonly total: { bytes: number }) {}

  get size(): number {
    return this.#entries.length;
  }

  get bytes(): number {
    return this.#bytes;
  }

  add(report: Report, afterFrame: number): void {
    const bytes = weigh(report);
    this.#entries.push({ report, bytes, afterFrame });
    this.#grow(bytes);
  }

  /** Appends the oldest reports to `into`, until either bound is reached. */
  read(into: Report[], maxCount: number, maxBytes: number): { count: number; bytes: number } {
    let count = 0;
    let bytes = 0;
    for (const entry of this.#entries) {
      if (count >= maxCount || bytes >= maxBytes) break;
      into.push(entry.report);
      count += 1;
      bytes += entry.bytes;
    }
    return { count, bytes };
  }

  /** The last frame that the oldest `count` reports cover in full, or undefined when they are all there is. */
  frameCoveredBy(count: number): number | undefined {
    return this.#entries[count]?.afterFrame;
  }

  remove(count: number): void {
    for (const { bytes } of this.#entries.splice(0, count)) this.#grow(-bytes);
  }

  #grow(bytes: number): void {
    this.#bytes += bytes;
    this.total.bytes += bytes;
  }
}

/** About what a report takes up in memory. */
function weigh({ outcome, progress }: Report): number {
  const bytes = 512 + (progress?.length ?? 0);
  switch (outcome?.type) {
    case "succeeded":
      return bytes + (outcome.output?.length ?? 0);
    case "failed":
      return bytes + outcome.name.length + outcome.message.length + (outcome.stack?.length ?? 0);
    case "discarded":
      return bytes + outcome.message.length;
    default:
      return bytes;
  }
}
