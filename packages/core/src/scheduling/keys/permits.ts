import type { Ledger } from "../ledger/ledger.js";
import type { Job } from "../ledger/records.js";
import { type Demand, demandsOf } from "./job-keys.js";

/** The first of the job's demands that keeps it from starting now. Permits are taken all or nothing. */
export function unmetDemand(ledger: Ledger, job: Job): Demand | undefined {
  return demandsOf(job.share.account.id, job.rules).find(
    ({ key, limit, whenTaken }) =>
      ledger.permit(key).held >= limit || (whenTaken === "queue in order" && !job.clearance?.front),
  );
}

export function takePermits(ledger: Ledger, job: Job): void {
  for (const { key } of demandsOf(job.share.account.id, job.rules)) {
    const permit = ledger.permit(key);
    permit.held += 1;
    permit.holderId = job.id;
    ledger.dirty.permits.add(permit);
  }
}

export function returnPermits(ledger: Ledger, job: Job): void {
  for (const { key } of demandsOf(job.share.account.id, job.rules)) {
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
