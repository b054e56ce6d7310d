import type { AttemptEnd } from "../../jobs/event.js";
import { errorKinds } from "../../jobs/status.js";
import { waitBucket } from "../../usage/waits.js";
import { isOfDeletedTenant } from "./deleted-tenants.js";
import type { Job, Share } from "./records.js";

/** What one share's jobs of one name were charged. Times are whole microseconds, so that their sums are exact. */
export interface Charge {
  share: Share;
  name: string;
  /** Only for a job of a deleted tenant: when it was submitted, which tells it from those of a later tenant of that id. */
  submittedAtMs: number | null;
  attempts: number;
  succeeded: number;
  failed: number;
  slotUs: number;
  cpuUs: number;
  costUs: number;
  /** The bucket of the wait of each attempt that was charged for the first time. */
  waits: number[];
}

const failures = new Set<AttemptEnd["outcome"]>([...errorKinds, "discarded"]);

export const microseconds = (ms: number) => Math.round(ms * 1_000);

/** One transaction's charges, for the usage ledger and the history. */
export class Activity {
  #charges = new Map<Share, Charge[]>();

  charged(job: Job, slotUs: number, cpuUs: number, costUs: number): void {
    const charge = this.#chargeOf(job);
    charge.slotUs += slotUs;
    charge.cpuUs += cpuUs;
    charge.costUs += costUs;
  }

  ended(job: Job, outcome: AttemptEnd["outcome"]): void {
    const charge = this.#chargeOf(job);
    charge.attempts += 1;
    if (outcome === "succeeded") charge.succeeded += 1;
    else if (failures.has(outcome)) charge.failed += 1;
  }

  /** A start is noted with its first charge, which spares each job an entry and leaves out one that never ran. */
  started(job: Job): void {
    const waitedMs = (job.startedAtMs ?? 0) - Math.max(job.runAtMs, job.createdAtMs);
    this.#chargeOf(job).waits.push(waitBucket(waitedMs));
  }

  /** By share. */
  take(): Iterable<Charge[]> {
    const taken = this.#charges;
    this.#charges = new Map();
    return taken.values();
  }

  #chargeOf(job: Job): Charge {
    const { share, name } = job;
    const submittedAtMs = isOfDeletedTenant(job) ? job.createdAtMs : null;
    const charges = this.#charges.get(share);
    const known = charges?.find((charge) => charge.name === name && charge.submittedAtMs === submittedAtMs);
    if (known) return known;
    const charge = {
      share,
      name,
      submittedAtMs,
      attempts: 0,
      succeeded: 0,
      failed: 0,
      slotUs: 0,
      cpuUs: 0,
      costUs: 0,
      waits: [],
    };
    if (charges) charges.push(charge);
    else this.#charges.set(share, [charge]);
    return charge;
  }
}
