import { endWait, hasStopped } from "@evenkeel/core/internal";
import { arrayOf, listOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import { loadJobs } from "../load/jobs.js";
import type { Workspace } from "../workspace.js";
import { advanceCascades, readCascades } from "./cascades.js";

const mayGoOn = statement<{ id: string }>(`
  select id from unnest($1::text::uuid[]) as id
  where (select true from evenkeel.waits w where job_id = id and evenkeel.is_over(w) limit 1)`);

// A notification can commit after its job has been removed, and a job can be deleted by hand while it waits.
const forget = statement(`
  with waits as (delete from evenkeel.waits where job_id = any($1::text::uuid[]))
  delete from evenkeel.notifications where ctid = any(array(
    select ctid from evenkeel.notifications where job_id = any($1::text::uuid[]) limit 1000 for update skip locked
  ))`);

/** Looks at the jobs that nudges have named. A nudge only says where to look, so a needless one changes nothing. */
export async function attend(workspace: Workspace, nudged: readonly string[]): Promise<void> {
  const { tx, ledger } = workspace;
  const ids = [...new Set(nudged)];
  const [jobs, over, cascades] = await Promise.all([
    loadJobs(workspace, ids),
    tx.query(mayGoOn, [listOf(ids)]),
    readCascades(workspace, ids),
  ]);
  const { trees } = ledger;
  for (const { id } of over) {
    const job = ledger.jobs.get(id);
    // Waits that this round has changed are judged as they are written.
    if (job && !trees.waits.has(job)) endWait(ledger, job);
  }
  const cascading = new Set(cascades.map((cascade) => cascade.job_id));
  for (const job of jobs) {
    // It has spawned its first part too late for its cancel to find.
    if (hasStopped(job) && !cascading.has(job.id)) trees.passDown(job, "cancel");
    // It has spawned, so it needs its offer of room no longer.
    if (job.state === "running" && ledger.crowded.has(job.share.account.id)) trees.waits.set(job, []);
  }
  const gone = ids.filter((id) => !ledger.jobs.has(id));
  if (gone.length > 0) tx.send(forget, [arrayOf(gone, (id) => id)]);
  // One that this round has replaced begins again once that is written.
  const replaced = new Set([...trees.cascades.keys()].map((job) => job.id));
  await advanceCascades(
    workspace,
    cascades.filter((cascade) => !replaced.has(cascade.job_id)),
  );
}
