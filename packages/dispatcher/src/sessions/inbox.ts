import type { Report } from "@evenkeel/core";

interface Entry {
  report: Report;
  bytes: number;
  /** The last frame that had arrived in full before this report. */
  afterFrame: number;
}

/** The reports that one round has taken. Rounds settle their claims in the order in which they made them. */
export interface Claim {
  count: number;
  bytes: number;
  /** The last frame that is covered in full once it has committed. Undefined when it leaves no report behind. */
  frame: number | undefined;
}

/** One stream's reports that no round has committed yet. A claim removes nothing, so a failed round loses none. */
export class Inbox {
  #entries: Entry[] = [];
  #bytes = 0;
  #claimed = 0;

  /** `total` counts the bytes of all the dispatcher's inboxes. */
  constructor(private readonly total: { bytes: number }) {}

  get size(): number {
    return this.#entries.length;
  }

  get unclaimed(): number {
    return this.#entries.length - this.#claimed;
  }

  get bytes(): number {
    return this.#bytes;
  }

  add(report: Report, afterFrame: number): void {
    const bytes = weigh(report);
    this.#entries.push({ report, bytes, afterFrame });
    this.#grow(bytes);
  }

  /** Appends the oldest unclaimed reports to `into`, until either bound is reached. */
  claim(into: Report[], maxCount: number, maxBytes: number): Claim {
    let count = 0;
    let bytes = 0;
    let next = this.#entries[this.#claimed];
    for (; next && count < maxCount && bytes < maxBytes; next = this.#entries[++this.#claimed]) {
      into.push(next.report);
      count += 1;
      bytes += next.bytes;
    }
    return { count, bytes, frame: next?.afterFrame };
  }

  /** Forgets a claim's reports, as they are committed. */
  settle({ count }: Claim): void {
    this.#remove(count);
  }

  /** Gives the reports of a round that has failed to a later one. */
  release({ count }: Claim): void {
    this.#claimed = Math.max(0, this.#claimed - count);
  }

  clear(): void {
    this.#remove(Infinity);
  }

  #remove(count: number): void {
    for (const { bytes } of this.#entries.splice(0, count)) this.#grow(-bytes);
    this.#claimed = Math.max(0, this.#claimed - count);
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
