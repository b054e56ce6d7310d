import { provisionalOf } from "../fairness/tags.js";
import type { Ledger } from "./ledger.js";
import type { Account, Lease, Share } from "./records.js";

/** What a share's jobs really are, by their rows. */
export interface Census {
  ready: number;
  /** Ready, scheduled and blocked. */
  backlog: number;
  leases: readonly Lease[];
  /** Of its ready jobs. */
  priorities: readonly [first: number, last: number];
  firstEnqueueSeq: number;
  /** Of its scheduled jobs. */
  firstRunAtMs: number | null;
}

const nothing: Census = {
  ready: 0,
  backlog: 0,
  leases: [],
  priorities: [0, 0],
  firstEnqueueSeq: 0,
  firstRunAtMs: null,
};

/**
 * Sets a tenant's counts from its jobs, and keeps the service that it has settled. A share with no census has no
 * jobs. The caller reviews the tenant's standing, and adds the lanes up again.
 */
export function recount(ledger: Ledger, account: Account, censuses: ReadonlyMap<Share, Census>): void {
  account.running = account.backlog = 0;
  account.dueAtMs = null;
  for (const share of account.shares) {
    const { ready, backlog, leases, priorities, firstEnqueueSeq, firstRunAtMs } =
      censuses.get(share) ?? nothing;
    const provisional = leases.reduce((sum, lease) => sum + provisionalOf(lease), 0n);
    share.tag += provisional - share.provisional;
    share.provisional = provisional;
    share.ready = ready;
    share.backlog = backlog;
    share.running = leases.length;
    share.cursors = ready > 0 ? [[priorities[0], Math.min(0, firstEnqueueSeq), priorities[1]]] : [];
    if (ready > 0) share.headSeq = firstEnqueueSeq;
    account.running += share.running;
    account.backlog += backlog;
    if (firstRunAtMs !== null) account.dueAtMs = Math.min(account.dueAtMs ?? Infinity, firstRunAtMs);
    ledger.touch(share);
  }
  ledger.dirty.accounts.add(account);
}

/** Whether a tenant's counts, its shares' and their lanes' could all be true. Every share with jobs must be loaded. */
export function countsAgree({ shares, running, backlog }: Account): boolean {
  return (
    shares.reduce((sum, share) => sum + share.running, 0) === running &&
    shares.reduce((sum, share) => sum + share.backlog, 0) === backlog &&
    shares.every((share) => share.ready <= share.lane.ready && share.running <= share.lane.running)
  );
}
