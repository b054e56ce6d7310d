import { knownReady } from "@evenkeel/core/internal";
import { comparePositions, type JobRecord, type Share } from "@evenkeel/core/scheduling";
import { arrayOf, type InColumns, rowsOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";
import { only } from "../../database/indexed.js";
import { Drift } from "../heal/drift.js";
import { newRecord, notesOf, type SubmittedRow, smallInputBytes } from "../stored-job.js";
import type { Workspace } from "../workspace.js";
import type { LoadedJob } from "./job-rows.js";
import { addJobs } from "./jobs.js";

interface ReadyRow extends SubmittedRow {
  address: string;
  share_id: number;
  intake_seq: number;
  enqueue_seq: number;
  event_seq: number;
  run_at: number;
  /** Null for nearly every job, which has no key and has never run. */
  past: {
    attempt: number;
    failures: number;
    cost_ms: number;
    cpu_ms: number;
    started_at: number | null;
    unknown_since: number | null;
    holds_key: boolean;
    has_waited: boolean | null;
    wait_key: string | null;
  } | null;
}

const firstJobs = statement<InColumns<ReadyRow>>(`
  select json_agg(s.id) as id, json_agg(j.name) as name, json_agg(s.priority) as priority, json_agg(j.created_at) as created_at,
    json_agg(j.run_at) as scheduled_for, json_agg(j.max_attempts) as max_attempts, json_agg(j.timeout_ms) as timeout_ms,
    json_agg(j.rules) as rules, json_agg(octet_length(j.input)) as input_bytes,
    json_agg(case when octet_length(j.input) <= ${smallInputBytes} then j.input end) as input,
    json_agg(s.ctid) as address, json_agg(s.share_id) as share_id, json_agg(s.intake_seq) as intake_seq, json_agg(s.enqueue_seq) as enqueue_seq,
    json_agg(s.event_seq) as event_seq, json_agg(s.run_at) as run_at,
    json_agg(case when s.attempt > 0 or s.holds_key or s.wait_key is not null then json_build_object(
      'attempt', s.attempt, 'failures', s.failures, 'cost_ms', s.cost_ms, 'cpu_ms', s.cpu_ms, 'started_at', s.started_at,
      'unknown_since', s.unknown_since, 'holds_key', s.holds_key, 'has_waited', s.has_waited, 'wait_key', s.wait_key
    ) end) as past
  from (
    select unnest($1::text::bigint[]) as share_id, unnest($2::text::integer[]) as priority,
      unnest($3::text::bigint[]) as enqueue_seq, unnest($4::text::integer[]) as last_priority, unnest($5::text::integer[]) as count
  ) range
  cross join lateral (
    select ctid, * from evenkeel.job_states
    where state = 'ready' and share_id = range.share_id
      and (priority, enqueue_seq) >= (range.priority, range.enqueue_seq) and priority <= range.last_priority
    order by priority, enqueue_seq
    limit range.count
  ) s
  left join lateral (select * from evenkeel.jobs where id = s.id offset 0) j on true
`);

/** For each share, the ready jobs that follow those that the ledger had, up to `count` of them. */
export interface FirstJobs {
  asked: { share: Share; count: number }[];
  rows: ReadyRow[];
}

/** Reads what is missing of each share's first `counts` ready jobs. */
export async function readFirstJobs(tx: Session, counts: ReadonlyMap<Share, number>): Promise<FirstJobs> {
  if (counts.size === 0) return { asked: [], rows: [] };
  const asked = [...counts].map(([share, count]) => ({
    share,
    count: Math.max(1, count - knownReady(share)),
  }));
  const ranges = asked.flatMap(({ share, count }) =>
    unreadRanges(share).map((range) => ({ share, count, ...range })),
  );
  const columns = await tx.query(firstJobs, [
    arrayOf(ranges, (range) => range.share.id),
    arrayOf(ranges, (range) => range.priority),
    arrayOf(ranges, (range) => range.enqueueSeq),
    arrayOf(ranges, (range) => range.lastPriority),
    arrayOf(ranges, (range) => range.count),
  ]);
  return { asked, rows: rowsOf(only(columns)) };
}

/** No job may have left the ledger since they were read. Then it has every one that has changed meanwhile. */
export async function addFirstJobs(workspace: Workspace, { asked, rows }: FirstJobs): Promise<void> {
  const wants = new Map(asked.map(({ share, count }) => [share.id, { share, left: count }]));
  const loaded: LoadedJob[] = [];
  // The rows come range by range, so each share's are in order, and only its first `count` have no gap.
  for (const row of rows) {
    const want = wants.get(row.share_id);
    if (!want || want.left === 0) continue;
    const { account, lane } = want.share;
    if (row.name === null) throw new Drift("A ready job has a state and no row in jobs.", [account.id]);
    loaded.push({ record: readyRecord(row), tenant: account.id, queue: lane.queue, size: lane.size });
    if (--want.left === 0) extend(want.share, { priority: row.priority, enqueueSeq: row.enqueue_seq });
  }
  await addJobs(workspace, loaded);
  for (const { share, left } of wants.values()) {
    if (left > 0) extend(share, { priority: Infinity, enqueueSeq: Infinity });
    if (left > 0 ? share.window.length !== share.ready : share.window.length > share.ready) {
      throw new Drift("A share's count of ready jobs is wrong.", [share.account.id]);
    }
  }
}

function unreadRanges({ cursors, loadedTo }: Share) {
  return cursors.flatMap(([priority, enqueueSeq, lastPriority]) => {
    if (!loadedTo || comparePositions({ priority, enqueueSeq }, loadedTo) > 0)
      return { priority, enqueueSeq, lastPriority };
    if (loadedTo.priority > lastPriority) return [];
    return { priority: loadedTo.priority, enqueueSeq: loadedTo.enqueueSeq + 1, lastPriority };
  });
}

// Another read may have gone further meanwhile.
function extend(share: Share, to: NonNullable<Share["loadedTo"]>): void {
  if (!share.loadedTo || comparePositions(to, share.loadedTo) > 0) share.loadedTo = to;
}

function readyRecord(row: ReadyRow): JobRecord {
  const record = newRecord(row);
  record.state = "ready";
  record.intakeSeq = row.intake_seq;
  record.enqueueSeq = row.enqueue_seq;
  record.eventSeq = row.event_seq;
  record.runAtMs = row.run_at;
  notesOf(record).addresses = { rows: [row.address] };
  const { past } = row;
  if (!past) return record;
  record.attempt = past.attempt;
  record.failures = past.failures;
  record.costMs = past.cost_ms;
  record.cpuMs = past.cpu_ms;
  record.startedAtMs = past.started_at;
  record.unknownSinceMs = past.unknown_since;
  record.holdsKey = past.holds_key;
  record.hasWaited = past.has_waited === true;
  record.waitKey = past.wait_key;
  return record;
}
