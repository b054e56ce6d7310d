import type { DetourNeed } from "@evenkeel/core/internal";
import type { Share } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import { loadJobs } from "../load/jobs.js";
import type { Workspace } from "../workspace.js";
import { flushJobs } from "../write/flush.js";

/** Looking at a job takes a small part of the time that setting it aside does. */
const jobsLookedAt = 20_000;

const page = `(
  select id, priority, enqueue_seq from evenkeel.job_states
  where state = 'ready' and share_id = asked.share_id and (priority, enqueue_seq) > (asked.priority, asked.enqueue_seq)
  order by priority, enqueue_seq limit $4::integer
) page`;

// The end of a page is read only where the page has nothing else to tell how far the search has got.
const unpaused = statement<{ ids: string[]; last: [priority: number, enqueueSeq: number] | null }>(`
  select to_json(ids) as ids,
    case when ids = '{}' then (select to_json(max(array[priority, enqueue_seq])) from ${page}) end as last
  from unnest($1::text::bigint[], $2::text::integer[], $3::text::bigint[])
    with ordinality as asked (share_id, priority, enqueue_seq, n)
  cross join lateral (
    select array(
      select id from ${page}
      where (select name from evenkeel.jobs where id = page.id) <> all ($5::text::text[]) limit $6::integer
    ) as ids offset 0
  ) found
  order by n`);

/** Looks for the jobs behind paused ones. A share in which it finds none goes on from there in the next round. */
export async function findDetours(workspace: Workspace, { count, found }: DetourNeed): Promise<void> {
  const { tx, ledger } = workspace;
  const shares = [...found.keys()];
  const paused = [...ledger.typePauses.values()].filter((pause) => pause.paused);
  // The first job of each is paused, and in its window.
  const from = (share: Share) => share.pausedThrough ?? share.window[0];
  flushJobs(workspace);
  const rows = await tx.query(unpaused, [
    arrayOf(shares, (share) => share.id),
    arrayOf(shares, (share) => from(share)?.priority),
    arrayOf(shares, (share) => from(share)?.enqueueSeq),
    Math.ceil(jobsLookedAt / shares.length),
    arrayOf(paused, (pause) => pause.name),
    // Twice an even part, so that few jobs are loaded in vain. A share that runs out goes on in the next round.
    Math.min(count, Math.ceil((2 * count) / shares.length)),
  ]);
  await loadJobs(
    workspace,
    rows.flatMap(({ ids }) => ids),
  );
  for (const [index, share] of shares.entries()) {
    const { ids = [], last } = rows[index] ?? {};
    const jobs = ids.flatMap((id) => ledger.jobs.get(id) ?? []);
    found.get(share)?.push(...jobs);
    const [first] = jobs;
    if (first) share.pausedThrough = { priority: first.priority, enqueueSeq: first.enqueueSeq - 1 };
    else if (last) share.pausedThrough = { priority: last[0], enqueueSeq: last[1] };
  }
}
