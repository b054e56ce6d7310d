import { executionKey, type Job } from "@evenkeel/core/scheduling";
import type { Workspace } from "../workspace.js";
import { flush } from "../write/flush.js";
import { readFronts } from "./fronts.js";
import { applyReplacements, readPinned } from "./queueing.js";

/** Finds out whether each job is first at its ordered lock, and whether its queueing key is pinned. */
export async function clear(workspace: Workspace, jobs: readonly Job[]): Promise<void> {
  const { tx, ledger } = workspace;
  const keyed = jobs.filter((job) => job.holdsKey);
  // In this order: once a key is locked, every replacement that was made under it is visible.
  const [pinned] = await Promise.all([readPinned(tx, keyed), applyReplacements(workspace, keyed)]);
  const lockKeys = new Set(jobs.flatMap((job) => orderedKey(job) ?? []));
  if (lockKeys.size > 0) flush(workspace);
  const fronts = new Set((await readFronts(tx, lockKeys, ledger.nowMs)).values());
  for (const job of jobs) job.clearance = { front: fronts.has(job.id), pinned: pinned.has(job.id) };
}

function orderedKey({ rules, share }: Job): string | undefined {
  return rules?.lock?.mode === "ordered" ? executionKey("lock", share.account.id, rules.lock) : undefined;
}
