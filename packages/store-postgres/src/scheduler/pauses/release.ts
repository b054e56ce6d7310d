import { isHeld, jobsPerRound, pauseKey, release } from "@evenkeel/core/internal";
import { statement } from "../../database/database.js";
import { Drift } from "../heal/drift.js";
import { loadJobs } from "../load/jobs.js";
import type { Workspace } from "../workspace.js";
import { flushJobs } from "../write/flush.js";
import { dropServedLines } from "../write/lines.js";

/** More than a round takes in, so that a resume catches up with the jobs that go on arriving behind it. */
const batchSize = 2 * jobsPerRound;
const maxLines = 200;

// Each share has a line. They get even parts of a batch, in turn, so that one tenant's million delay no other's few.
const firstHeld = statement<{ key: string; line: string; part: number; ids: string[] }>(`
  select key, line, part, to_json(array(
    select job_id from evenkeel.waiters where key = served.key and line = served.line
    order by priority, intake_seq limit served.part
  )) as ids
  from (
    select key, line, ${batchSize} / count(*) over () as part
    from (select key, line from evenkeel.lines where key = $1::text and not ordered order by turn limit ${maxLines}) next
  ) served
`);

/** Brings back the first of the jobs that the type's pause has held. */
export async function releaseBatch(workspace: Workspace, name: string): Promise<{ more: boolean }> {
  const { tx, ledger } = workspace;
  flushJobs(workspace);
  const lines = await tx.query(firstHeld, [pauseKey(name)]);
  dropServedLines(tx, lines);
  const ids = lines.flatMap((line) => line.ids);
  const jobs = (await loadJobs(workspace, ids)).filter(
    (job) => job.state !== null && job.finishedAtMs === null,
  );
  if (jobs.length < ids.length) throw new Drift("A job that a pause holds does not exist.");
  for (const job of jobs.filter(isHeld).sort((a, b) => a.enqueueSeq - b.enqueueSeq)) release(ledger, job);
  return { more: lines.length === maxLines || lines.some(({ ids, part }) => ids.length === part) };
}
