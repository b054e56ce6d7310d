import type { JobRecord, Share } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import type { Workspace } from "../workspace.js";
import type { LoadedJob } from "./job-rows.js";
import {
  type SubmittedColumns,
  type SubmittedNumbers,
  smallInputBytes,
  submittedRecord,
} from "./submitted.js";

interface HeadRow extends SubmittedColumns {
  row: string;
  wait_key: string | null;
  numbers: string;
}

type HeadNumbers = [
  ...SubmittedNumbers,
  shareId: number,
  intakeSeq: number,
  enqueueSeq: number,
  eventSeq: number,
  holdsKey: 0 | 1,
  runAtMs: number,
  // Only a job that has run before has these.
  attempt?: number,
  failures?: number,
  costMs?: number,
  cpuMs?: number,
  startedAtMs?: number,
  unknownSinceMs?: number,
];

const heads = statement<HeadRow>(`
  select s.id, s.ctid::text as row, j.name, j.rules, s.wait_key,
    case when octet_length(j.input) <= ${smallInputBytes} then j.input end as input,
    concat_ws(',', j.priority, j.created_at, j.run_at, j.max_attempts, j.timeout_ms, coalesce(octet_length(j.input), 0),
      s.share_id, s.intake_seq, s.enqueue_seq, s.event_seq, s.holds_key::integer, s.run_at,
      case when s.attempt > 0 then concat_ws(',', s.attempt, s.failures, s.cost_ms, s.cpu_ms, s.started_at, s.unknown_since) end
    ) as numbers
  from (
    select unnest($1::text::bigint[]) as share_id, unnest($2::text::integer[]) as priority,
      unnest($3::text::bigint[]) as enqueue_seq, unnest($4::text::integer[]) as last_priority, unnest($5::text::integer[]) as count
  ) cursor
  cross join lateral (
    select ctid, * from evenkeel.job_states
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
  const reading = workspace.tx.query(heads, [
    arrayOf(ranges, ({ share }) => share.id),
    arrayOf(ranges, ({ cursor }) => cursor[0]),
    arrayOf(ranges, ({ cursor }) => cursor[1]),
    arrayOf(ranges, ({ cursor }) => cursor[2]),
    arrayOf(ranges, ({ count }) => count),
  ]);
  workspace.writeJobs();
  const wanted = new Map([...counts].map(([share, count]) => [share.id, { share, left: count }]));
  for (const share of counts.keys()) share.loadedTo = { priority: Infinity, enqueueSeq: Infinity };
  const loaded: LoadedJob[] = [];
  // The rows come cursor by cursor, so each share's are in order, and only its first `count` have no gap.
  for (const row of await reading) {
    const numbers: HeadNumbers = JSON.parse(`[${row.numbers}]`);
    const want = wanted.get(numbers[6]);
    if (!want || want.left === 0) continue;
    const record = readyRecord(row, numbers);
    const { share } = want;
    if (--want.left === 0) share.loadedTo = { priority: record.priority, enqueueSeq: record.enqueueSeq };
    loaded.push({
      record,
      tenant: share.account.id,
      queue: share.lane.queue,
      size: share.lane.size,
      row: row.row,
      input: row.input,
    });
  }
  await workspace.addJobs(loaded);
}

function readyRecord(row: HeadRow, numbers: HeadNumbers): JobRecord {
  const record = submittedRecord(row, numbers);
  record.state = "ready";
  record.waitKey = row.wait_key;
  record.intakeSeq = numbers[7];
  record.enqueueSeq = numbers[8];
  record.eventSeq = numbers[9];
  record.holdsKey = numbers[10] === 1;
  record.runAtMs = numbers[11];
  record.attempt = numbers[12] ?? 0;
  record.failures = numbers[13] ?? 0;
  record.costMs = numbers[14] ?? 0;
  record.cpuMs = numbers[15] ?? 0;
  record.startedAtMs = numbers[16] ?? null;
  record.unknownSinceMs = numbers[17] ?? null;
  return record;
}
