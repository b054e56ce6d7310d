import type { Ledger } from "../ledger/ledger.js";
import type { Job } from "../ledger/records.js";
import { type Demand, isOrdered, keysOf } from "./job-keys.js";
import { chargeHolding, chargeStart } from "./key-charges.js";
import { hasRoom, isDisplaced } from "./room.js";

/** The first of the job's demands that keeps it from starting now. Permits are taken all or nothing. */
export function unmetDemand(ledger: Ledger, job: Job): Demand | undefined {
  return keysOf(job).find(
    (demand) =>
      !hasRoom(ledger.permit(demand.key), demand, ledger.nowMs) ||
      (isOrdered(demand) ? !job.clearance?.front : isDisplaced(ledger, job, demand)),
  );
}

/** A rate limit has no holders: its units stay in its window, whenever the attempt ends. */
export function takePermits(ledger: Ledger, job: Job): void {
  for (const demand of keysOf(job)) {
    chargeStart(ledger, job, demand);
    if (demand.perMs !== undefined) continue;
    const permit = ledger.permit(demand.key);
    permit.held += 1;
    permit.holderId = job.id;
    ledger.dirty.permits.add(permit);
  }
}

export function returnPermits(ledger: Ledger, job: Job): void {
  if (job.rules && job.lease) chargeHolding(ledger, job, job.lease, true);
  for (const { key, perMs } of keysOf(job)) {
    if (perMs !== undefined) continue;
    const permit = ledger.permit(key);
    permit.held -= 1;
    if (permit.holderId === job.id) permit.holderId = null;
    unsettle(ledger, key);
  }
}

export function unsettle(ledger: Ledger, key: string): void {
  const permit = ledger.permit(key);
  permit.unsettled = true;
  ledger.dirty.permits.add(permit);
}
