import { hold, isHeld, isInStepWait, knownReady, noteHead, pauseKey } from "@evenkeel/core/internal";
import type { Share } from "@evenkeel/core/scheduling";
import { statement } from "../../database/database.js";
import { only } from "../../database/indexed.js";
import { addFirstJobs, readFirstJobs } from "../load/first-jobs.js";
import { loadJobs } from "../load/jobs.js";
import type { Workspace } from "../workspace.js";
import { flushJobs } from "../write/flush.js";

// No index finds waiting jobs by name, since every job would pay for it. So a sweep walks all that are ready, and then
// all that are blocked. One pass is enough: from the pause on, a job of the type can join neither without being held.

/** A stored format: the state that is being walked, and the index key of the last job that was looked at. */
type Sweep = [state: keyof typeof pages, ...after: (string | number)[]];

const pageSize = 1_000;

const pageOf = (walk: string) =>
  statement<{ ids: string[]; last: (string | number)[] | null }>(`
    with page as materialized (${walk} limit ${pageSize})
    select to_json(array(
      select id from page
      where wait_key is distinct from $2::text and (select name from evenkeel.jobs where id = page.id) = $1::text
    )) as ids, (select position from page offset ${pageSize - 1}) as last`);

const pages = {
  ready: pageOf(`
    select id, wait_key, json_build_array(share_id, priority, enqueue_seq) as position from evenkeel.job_states
    where state = 'ready' and (share_id, priority, enqueue_seq) > ($3::bigint, $4::integer, $5::bigint)
    order by share_id, priority, enqueue_seq`),
  // With a plain "state = 'blocked'", the primary key would give the same order, by way of every finished job.
  blocked: pageOf(`
    select id, wait_key, json_build_array(id) as position from evenkeel.job_states
    where state in ('blocked', 'failed', 'cancelled') and (state, id) > ('blocked', $3::uuid) and state <= 'blocked'
    order by state, id`),
};

export const sweepStart = JSON.stringify(["ready", -1, 0, 0] satisfies Sweep);
const blockedStart = JSON.stringify(["blocked", "00000000-0000-0000-0000-000000000000"] satisfies Sweep);

/** Holds the type's jobs among the next page of waiting ones. Resolves to where to go on, or to null at the end. */
export async function sweepBatch(workspace: Workspace, name: string, sweep: string): Promise<string | null> {
  const [state, ...after]: Sweep = JSON.parse(sweep);
  const { ids, last } = only(await workspace.tx.query(pages[state], [name, pauseKey(name), ...after]));
  // This round may have changed a job that it has not written yet.
  const jobs = (await loadJobs(workspace, ids)).filter(
    (job) => job.state === state && !isHeld(job) && !isInStepWait(job),
  );
  for (const job of jobs) hold(workspace.ledger, job);
  if (state === "ready") await findHeads(workspace, new Set(jobs.map((job) => job.share)));
  if (last) return JSON.stringify([state, ...last]);
  return state === "ready" ? blockedStart : null;
}

/** A share that has lost its first jobs is ranked by the one that is first now, and its scans begin there. */
async function findHeads(workspace: Workspace, shares: ReadonlySet<Share>): Promise<void> {
  const headless = [...shares].filter((share) => share.ready > 0 && knownReady(share) === 0);
  if (headless.length === 0) return;
  flushJobs(workspace);
  await addFirstJobs(
    workspace,
    await readFirstJobs(workspace.tx, new Map(headless.map((share) => [share, 1]))),
  );
  for (const share of headless) noteHead(share);
}
