import type { Arrival } from "@evenkeel/core/internal";
import type { Account, Change } from "@evenkeel/core/scheduling";
import { writeTierTotals } from "../tier-totals.js";
import { offerFreedRoom, writeTrees } from "../trees/write-trees.js";
import type { Workspace } from "../workspace.js";
import { deleteArrivals } from "../write/arrivals.js";
import { writeEvents } from "../write/events.js";
import { flush } from "../write/flush.js";
import { writeLanes } from "../write/lanes.js";
import { writePermits } from "../write/permits.js";
import { writeTenants } from "../write/tenants.js";

export interface Saved {
  changes: Change[];
  accounts: Account[];
  /** When the first timer that this transaction set runs out. It settles with the commit. */
  wakeAtMs: Promise<number>;
}

/** Sends the last writes, which go out with the commit. A transaction that has sent none is rolled back instead. */
export function save(workspace: Workspace, taken: readonly Arrival[] = []): Saved {
  const { tx, ledger, state } = workspace;
  const { dirty } = ledger;
  deleteArrivals(tx, taken);
  flush(workspace);
  writeTenants(tx, dirty.accounts, ledger.nowMs);
  writeLanes(tx, dirty.lanes, ledger.nowMs);
  writeTierTotals(workspace);
  writeTrees(workspace);
  offerFreedRoom(workspace, taken);
  const changes = ledger.changes.take();
  workspace.journal?.changes.push(...changes);
  const accounts = [...dirty.accounts];
  const tenantsAtMs = accounts.reduce(
    (first, { wakeAtMs }) => Math.min(first, wakeAtMs ?? Infinity),
    Infinity,
  );
  const wakeAtMs = writePermits(workspace).then((keysAtMs) => Math.min(tenantsAtMs, keysAtMs));
  // The transaction itself rejects with the same error.
  wakeAtMs.catch(() => {});

  if (tx.wrote) {
    state.version += 1;
    state.writtenBy = `${workspace.id} ${state.version}`;
    state.lastEventId += changes.length;
    writeEvents(tx, ledger, state, changes);
  } else tx.discard();
  // A key that is still unsettled now has a timer that says so.
  for (const permit of dirty.permits) permit.unsettled = false;
  for (const written of Object.values(dirty)) written.clear();
  return { changes, accounts, wakeAtMs };
}
