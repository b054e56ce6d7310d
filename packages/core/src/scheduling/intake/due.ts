import { reviewStanding } from "../fairness/standing.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job } from "../ledger/records.js";
import { promoteIfDue } from "../lifecycle/waiting.js";
import { jobsPerRound } from "./arrivals.js";

/** A tenant whose timer has run out, with its next scheduled jobs in the order of their run times. */
export interface DueTenant {
  tenant: string;
  jobs: readonly { id: string; runAtMs: number }[];
}

/** What one round does for such a tenant. */
export interface DueTurn {
  tenant: string;
  ids: string[];
  /** The run time of the first job that the round leaves scheduled. */
  nextAtMs: number | null;
}

/** Each due tenant gets an even part of a round, so that one's thousands do not delay another's single job. */
export function chooseDue(due: readonly DueTenant[], nowMs: number, most = jobsPerRound): DueTurn[] {
  const part = Math.max(1, Math.floor(most / due.length));
  // A store lists tenants whose timers ran out together in any order, and that must not decide who is served first.
  const firstAtMs = ({ jobs }: DueTenant) => jobs[0]?.runAtMs ?? nowMs;
  const inOrder = due.toSorted((a, b) => firstAtMs(a) - firstAtMs(b) || (a.tenant < b.tenant ? -1 : 1));
  return inOrder.map(({ tenant, jobs }) => {
    const ids = jobs
      .slice(0, part)
      .filter((job) => job.runAtMs <= nowMs)
      .map((job) => job.id);
    return { tenant, ids, nextAtMs: jobs[ids.length]?.runAtMs ?? null };
  });
}

/**
 * Ends the wait of the chosen jobs, and sets their tenants' timers again. A job that was scheduled after the due
 * ones were listed is in no list, so `recent` must have it, or its tenant's timer would pass over it.
 */
export function admitDue(ledger: Ledger, turns: readonly DueTurn[], recent: readonly Job[]): void {
  if (turns.length === 0) return;
  const chosen = turns.flatMap(({ ids }) => ids.flatMap((id) => ledger.jobs.get(id) ?? []));
  const promoted = new Set(chosen.filter((job) => job.runAtMs <= ledger.nowMs));
  const earliest = new Map<string, number>();
  for (const job of [...recent, ...ledger.dirty.jobs]) {
    if (job.state !== "scheduled" || promoted.has(job)) continue;
    const tenant = job.share.account.id;
    earliest.set(tenant, Math.min(earliest.get(tenant) ?? Infinity, job.runAtMs));
  }
  for (const { tenant, nextAtMs } of turns) {
    const account = ledger.account(tenant);
    const dueAtMs = Math.min(nextAtMs ?? Infinity, earliest.get(tenant) ?? Infinity);
    account.dueAtMs = dueAtMs === Infinity ? null : dueAtMs;
    account.wakeAtMs = null;
    ledger.dirty.accounts.add(account);
    reviewStanding(ledger, account);
  }
  for (const job of promoted) promoteIfDue(ledger, job);
}
