import type { Job, Ledger, Share } from "@evenkeel/core/scheduling";
import { isJobId } from "../../jobs/job-id.js";
import { noteStored } from "../stored-job.js";
import type { Workspace } from "../workspace.js";
import { type LoadedJob, readJobs } from "./job-rows.js";
import { loadKeys } from "./keys.js";
import { loadTenants } from "./tenants.js";

/** Those of the jobs that exist, each once. */
export async function loadJobs(workspace: Workspace, ids: readonly string[]): Promise<Job[]> {
  const { tx, ledger } = workspace;
  await addJobs(workspace, await readJobs(tx, notLoaded(ids, ledger)));
  return [...new Set(ids)].flatMap((id) => ledger.jobs.get(id) ?? []);
}

export function notLoaded(ids: readonly string[], ledger: Ledger | undefined): Set<string> {
  const missing = new Set<string>();
  for (const id of ids) if (!ledger?.jobs.has(id) && isJobId(id)) missing.add(id);
  return missing;
}

/**
 * Adds the jobs with all that they depend on. For one that the ledger has already, the ledger's version stands: it
 * may have changed since it was read. `alsoTenants` are loaded in the same round trip.
 */
export async function addJobs(
  workspace: Workspace,
  loaded: readonly LoadedJob[],
  alsoTenants: readonly string[] = [],
): Promise<void> {
  const { tx, ledger, recent } = workspace;
  const added = loaded.filter(({ record }) => !ledger.jobs.has(record.id));
  if (added.length + alsoTenants.length === 0) return;
  const [twins] = await Promise.all([
    loadKeys(tx, ledger, added),
    loadTenants(workspace, alsoTenants, added),
  ]);
  let share: Share | undefined;
  for (const { record, tenant, queue, size } of added) {
    if (ledger.jobs.has(record.id)) continue;
    if (share?.account.id !== tenant || share.lane.queue !== queue || share.lane.size !== size) {
      share = ledger.share(ledger.account(tenant), queue, size);
    }
    const job = ledger.addJob(record, share);
    noteStored(job);
    recent.push(job);
  }
  await addJobs(workspace, twins);
}
