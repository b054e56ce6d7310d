import type { Report } from "@evenkeel/core";
import type { BulkGate, Parcel } from "./bulk-gate.js";

/** A result that weighs more goes through the gate. */
const bulkyBytes = 4 * 1024;

interface Entry {
  report: Report;
  bytes: number;
  /** The last frame that had arrived in full before this report. */
  afterFrame: number;
  /** Only for a bulky result. */
  parcel?: Parcel;
}

/** What all of a dispatcher's inboxes share. */
export interface InboxCommons {
  /** Of all their reports. */
  bytes: number;
  readonly gate: BulkGate;
}

/** The reports that one round has taken. Rounds settle their claims in the order in which they made them. */
export interface Claim {
  count: number;
  bytes: number;
  /** The last frame that is covered in full once it has committed. Undefined when it leaves no report behind. */
  frame: number | undefined;
  /** The same, with bulky results left out of account. So it covers the heartbeats of the frames up to this one. */
  lightFrame: number | undefined;
}

/**
 * One stream's reports that no round has committed yet. A claim removes nothing, so a failed round loses none.
 * Bulky results wait at the gate, and the heartbeats and small results that came after them go first.
 */
export class Inbox {
  #entries: Entry[] = [];
  readonly #atGate = new Set<Entry>();
  #bytes = 0;
  #claimed = 0;

  /** `onAdmitted` tells that a bulky result has passed the gate, and needs a round. */
  constructor(
    private readonly commons: InboxCommons,
    private readonly onAdmitted: () => void,
  ) {}

  get size(): number {
    return this.#entries.length + this.#atGate.size;
  }

  get unclaimed(): number {
    return this.#entries.length - this.#claimed;
  }

  get bytes(): number {
    return this.#bytes;
  }

  /** `tenant` is given for a result, and not for a heartbeat. */
  add(report: Report, afterFrame: number, tenant?: string): void {
    const bytes = weigh(report);
    const entry: Entry = { report, bytes, afterFrame, parcel: undefined };
    this.#grow(bytes);
    if (tenant === undefined || bytes <= bulkyBytes) {
      this.#entries.push(entry);
      if (tenant !== undefined) this.commons.gate.notice(tenant);
      return;
    }
    const admit = () => {
      this.#atGate.delete(entry);
      this.#entries.push(entry);
      this.onAdmitted();
    };
    entry.parcel = { tenant, bytes, admit };
    this.#atGate.add(entry);
    this.commons.gate.add(entry.parcel);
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
    const left = this.#entries.slice(this.#claimed);
    const [firstAtGate] = this.#atGate;
    let frame = firstAtGate?.afterFrame;
    for (const { afterFrame } of left) frame = Math.min(frame ?? afterFrame, afterFrame);
    return { count, bytes, frame, lightFrame: left.find(({ parcel }) => !parcel)?.afterFrame };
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
    for (const entry of this.#atGate) this.#entries.push(entry);
    this.#atGate.clear();
    this.#remove(Infinity);
  }

  #remove(count: number): void {
    const parcels: Parcel[] = [];
    for (const { bytes, parcel } of this.#entries.splice(0, count)) {
      this.#grow(-bytes);
      if (parcel) parcels.push(parcel);
    }
    this.#claimed = Math.max(0, this.#claimed - count);
    if (parcels.length > 0) this.commons.gate.remove(parcels);
  }

  #grow(bytes: number): void {
    this.#bytes += bytes;
    this.commons.bytes += bytes;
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
    case "waiting":
      return bytes + 128 * (outcome.waits?.length ?? 0);
    default:
      return bytes;
  }
}
