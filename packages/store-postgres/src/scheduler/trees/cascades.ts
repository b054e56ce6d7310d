import { type CascadeAction, cascadeTo, jobsPerRound } from "@evenkeel/core/internal";
import { arrayOf, listOf } from "../../database/arrays.js";
import { statement, writingCall } from "../../database/database.js";
import { loadJobs } from "../load/jobs.js";
import type { Workspace } from "../workspace.js";

/** A cancel or a retry on its way down, with the next of the children that it has yet to reach. */
export interface Cascade {
  job_id: string;
  tenant: string;
  action: CascadeAction;
  after: string | null;
  ids: string[];
  is_last: boolean;
}

// Together they get one round's worth of children, in even parts.
const nextChildren = statement<Cascade>(`
  select job_id, tenant, action, after, to_json(ids[:most]) as ids, cardinality(ids) <= most as is_last from (
    select *, array(select evenkeel.children_of(job_id, null, after, false, most + 1)) as ids from (
      select *, greatest(1, ${jobsPerRound} / count(*) over ())::integer as most
      from evenkeel.cascades where job_id = any($1::text::uuid[])
    ) c offset 0
  ) batch`);

const moveOn = statement(`
  update evenkeel.cascades c set after = u.after from unnest($1::text::uuid[], $2::text::uuid[]) u (job_id, after)
  where c.ctid = (select ctid from evenkeel.cascades where job_id = u.job_id)`);

const endRetries = statement("delete from evenkeel.cascades where job_id = any($1::text::uuid[])");

const nudge = writingCall("select evenkeel.nudge($1::text::text[], $2::text::uuid[])");

export function readCascades({ tx }: Workspace, ids: readonly string[]): Promise<Cascade[]> {
  return tx.query(nextChildren, [listOf(ids)]);
}

/** Takes each cascade one batch further, and nudges its job if another round has more to do. */
export async function advanceCascades(workspace: Workspace, cascades: readonly Cascade[]): Promise<void> {
  const { tx, ledger } = workspace;
  await loadJobs(
    workspace,
    cascades.flatMap(({ ids }) => ids),
  );
  const moved: Cascade[] = [];
  const retried: Cascade[] = [];
  const unfinished: Cascade[] = [];
  for (const cascade of cascades) {
    let isStalled = false;
    for (const id of cascade.ids) {
      const child = ledger.jobs.get(id);
      isStalled = child !== undefined && !cascadeTo(ledger, child, cascade.action);
      if (isStalled) break;
      workspace.hasAskedToStop ||= child?.cancelRequested === true;
      cascade.after = id;
    }
    if (cascade.ids.length > 0) moved.push(cascade);
    if (isStalled) continue;
    if (!cascade.is_last) unfinished.push(cascade);
    else if (cascade.action === "retry") retried.push(cascade);
  }
  const idsOf = (some: readonly Cascade[]) => arrayOf(some, (cascade) => cascade.job_id);
  if (moved.length > 0) tx.send(moveOn, [idsOf(moved), arrayOf(moved, (cascade) => cascade.after)]);
  if (retried.length > 0) tx.send(endRetries, [idsOf(retried)]);
  // A join may have been waiting only for the retry to end.
  const again = [...unfinished, ...retried];
  if (again.length === 0) return;
  tx.send(nudge, [arrayOf(again, (cascade) => cascade.tenant), idsOf(again)]);
  workspace.hasSubmitted = true;
}
