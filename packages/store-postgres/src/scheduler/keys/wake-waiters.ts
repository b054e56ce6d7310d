import { linesToWake, type OpenLine } from "@evenkeel/core/internal";
import { demandsOf, type Job, wake } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import { Drift } from "../heal/drift.js";
import { loadJobs } from "../load/jobs.js";
import type { Workspace } from "../workspace.js";
import { flush } from "../write/flush.js";
import { dropServedLines } from "../write/lines.js";
import { readFronts } from "./fronts.js";

// A line's first jobs, as many as could start. Those that are woken already count, and are left as they are.
const nextInLine = statement<OpenLine>(`
  select permit.key, line.line, line.room, (
    select coalesce(json_agg(job_id), '[]') from (
      select job_id from evenkeel.waiters where key = permit.key and line = line.line
      order by priority, intake_seq limit line.room
    ) first
  ) as ids
  from unnest($1::text::text[], $2::text::integer[]) permit (key, held)
  cross join lateral (
    select line, least(permit_limit - permit.held, 250) as room from evenkeel.lines
    where key = permit.key and not ordered and permit_limit > permit.held
    order by turn limit 16
  ) line
`);

/**
 * Wakes the next waiters of every unsettled key. Lines that this leaves out stay in their table, and the next
 * round passes the wake-up on to them if the key still has room.
 */
export async function wakeWaiters(workspace: Workspace): Promise<void> {
  const { tx, ledger } = workspace;
  if (ledger.permits.size === 0) return;
  if (ledger.dirty.permits.size === 0 && ![...ledger.dirty.jobs].some(hasKey)) return;
  flush(workspace);
  const permits = [...ledger.dirty.permits].filter((permit) => permit.unsettled);
  if (permits.length === 0) return;
  const freeLocks = permits.filter(({ key, held }) => held === 0 && key.startsWith("lock:"));
  const [lines, fronts] = await Promise.all([
    tx.query(nextInLine, [
      arrayOf(permits, (permit) => permit.key),
      arrayOf(permits, (permit) => permit.held),
    ]),
    readFronts(tx, new Set(freeLocks.map((permit) => permit.key)), ledger.nowMs),
  ]);
  const served = linesToWake(lines);
  const calls = [
    ...[...fronts].map(([key, id]) => ({ key, id })),
    ...served.flatMap(({ key, ids }) => ids.map((id) => ({ key, id }))),
  ];
  dropServedLines(tx, served);
  await loadJobs(
    workspace,
    calls.map(({ id }) => id),
  );
  for (const permit of permits) permit.unsettled = false;
  for (const { key, id } of calls) {
    const job = ledger.jobs.get(id);
    if (!job || job.state === null) throw new Drift("A job that waits for a key does not exist.");
    if (wake(ledger, job, key)) workspace.wokenKeys.add(key);
  }
}

function hasKey({ share, rules }: Job): boolean {
  return demandsOf(share.account.id, rules).length > 0;
}
