import type { Share } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import type { Workspace } from "../workspace.js";
import { type JobRow, jobColumns, smallInputBytes } from "./job-rows.js";

const heads = statement<JobRow & { share_id: number; enqueue_seq: number }>(`
  select ${jobColumns}, s.share_id, case when octet_length(j.input) <= ${smallInputBytes} then j.input end as input
  from unnest($1::text::bigint[], $2::text::integer[], $3::text::bigint[], $4::text::integer[], $5::text::integer[])
    cursor (share_id, priority, enqueue_seq, last_priority, count)
  cross join lateral (
    select * from evenkeel.job_states
    where state = 'ready' and share_id = cursor.share_id
      and (priority, enqueue_seq) >= (cursor.priority, cursor.enqueue_seq) and priority <= cursor.last_priority
    order by priority, enqueue_seq
    limit cursor.count
  ) s
  cross join lateral (select * from evenkeel.jobs where id = s.id offset 0) j
`);

/** Loads each share's first ready jobs. */
export async function loadHeads(workspace: Workspace, counts: ReadonlyMap<Share, number>): Promise<void> {
  const ranges = [...counts].flatMap(([share, count]) =>
    share.cursors.map((cursor) => ({ share, cursor, count })),
  );
  const rows = await workspace.tx.query(heads, [
    arrayOf(ranges, ({ share }) => share.id),
    arrayOf(ranges, ({ cursor }) => cursor[0]),
    arrayOf(ranges, ({ cursor }) => cursor[1]),
    arrayOf(ranges, ({ cursor }) => cursor[2]),
    arrayOf(ranges, ({ count }) => count),
  ]);
  const wanted = new Map([...counts].map(([share, count]) => [share.id, { share, left: count }]));
  for (const share of counts.keys()) share.loadedTo = { priority: Infinity, enqueueSeq: Infinity };
  // The rows come cursor by cursor, so each share's are in order, and only its first `count` have no gap.
  const firstRows = rows.filter((row) => {
    const want = wanted.get(row.share_id);
    if (!want || want.left === 0) return false;
    want.left -= 1;
    if (want.left === 0) want.share.loadedTo = { priority: row.priority, enqueueSeq: row.enqueue_seq };
    return true;
  });
  await workspace.addJobs(firstRows);
}
