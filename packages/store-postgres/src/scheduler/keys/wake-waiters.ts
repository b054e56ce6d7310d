import { mayWake, wakeFront } from "@evenkeel/core/internal";
import type { Job, Permit } from "@evenkeel/core/scheduling";
import { Drift } from "../heal/drift.js";
import { loadJobs } from "../load/jobs.js";
import type { Workspace } from "../workspace.js";
import { flush } from "../write/flush.js";
import { readFronts } from "./fronts.js";
import { serveClaims } from "./serve-claims.js";

/** A job with several keys may be passed from one to the next. Beyond this many passes, that goes on in the next round. */
const maxPasses = 4;

/** Wakes the next waiters of every unsettled key. One that this leaves unsettled gets a timer, and so the next round. */
export async function wakeWaiters(workspace: Workspace): Promise<void> {
  const { ledger } = workspace;
  if (ledger.permits.size === 0) return;
  const locks = await wakeFronts(workspace);
  for (let passes = 0; passes < maxPasses; passes++) {
    const permits: Permit[] = [];
    for (const permit of ledger.dirty.permits) {
      if (!permit.unsettled) continue;
      if (permit.use?.kept || mayWake(permit, ledger.nowMs)) permits.push(permit);
      else if (passes === 0 && locks.has(permit)) permit.unsettled = false;
    }
    // The order in which keys were changed depends on what the ledger had, and the outcome must not.
    permits.sort((a, b) => (a.key < b.key ? -1 : 1));
    if (permits.length === 0 || !(await serveClaims(workspace, permits))) return;
  }
}

/** Wakes the job at the front of each free ordered lock. Returns the locks that it has looked at. */
async function wakeFronts(workspace: Workspace): Promise<Set<Permit>> {
  const { tx, ledger } = workspace;
  const isFree = ({ key, held, unsettled }: Permit) => unsettled && held === 0 && key.startsWith("lock:");
  if (![...ledger.dirty.permits].some(isFree) && ![...ledger.dirty.jobs].some(hasOrderedLock))
    return new Set();
  flush(workspace);
  const locks = [...ledger.dirty.permits].filter(isFree);
  const fronts = await readFronts(tx, new Set(locks.map(({ key }) => key)), ledger.nowMs);
  await loadJobs(workspace, [...fronts.values()]);
  for (const [key, id] of fronts) {
    const job = ledger.jobs.get(id);
    if (!job || job.state === null) throw new Drift("A job that waits for a key does not exist.");
    if (wakeFront(ledger, job, key)) workspace.wokenKeys.add(key);
  }
  return new Set(locks);
}

function hasOrderedLock({ rules }: Job): boolean {
  return rules?.lock?.mode === "ordered";
}
