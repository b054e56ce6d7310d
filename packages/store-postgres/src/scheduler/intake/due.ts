import { type Job, type Ledger, reviewStanding } from "@evenkeel/core/scheduling";
import { type Agenda, jobsPerRound } from "./agenda.js";

/** Each due tenant's even part of this round's due jobs, and the time of the first job that it leaves behind. */
export function chooseDue(
  { due }: Agenda,
  nowMs: number,
): { tenant: string; ids: string[]; nextAtMs: number | null }[] {
  const part = Math.floor(jobsPerRound / due.length);
  return due.map(({ tenant, jobs }) => {
    const ids = (jobs ?? [])
      .slice(0, part)
      .filter((job) => job.runAtMs <= nowMs)
      .map((job) => job.id);
    return { tenant, ids, nextAtMs: jobs?.[ids.length]?.runAtMs ?? null };
  });
}

/** Moves the tenants' timers on. It must come before anything in the round schedules another job. */
export function markServed(ledger: Ledger, served: ReturnType<typeof chooseDue>): Job[] {
  return served.flatMap(({ tenant, ids, nextAtMs }) => {
    const account = ledger.account(tenant);
    account.dueAtMs = nextAtMs;
    account.wakeAtMs = null;
    ledger.dirty.accounts.add(account);
    reviewStanding(ledger, account);
    return ids.flatMap((id) => ledger.jobs.get(id) ?? []);
  });
}
