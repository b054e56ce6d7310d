import { wake } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import type { Workspace } from "../workspace.js";
import { readFronts } from "./fronts.js";

// A line's first jobs, as many as could start. Those that are woken already count, and are left as they are.
const nextInLine = statement<{ key: string; line: string; room: number; ids: string[] | null }>(`
  select permit.key, line.line, line.room, (
    select json_agg(job_id) from (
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

const dropLines = statement(`
  delete from evenkeel.lines
  where ctid = any(array(
    select (select ctid from evenkeel.lines where key = served.key and line = served.line)
    from unnest($1::text::text[], $2::text::text[]) served (key, line)
  ))
`);

const maxWoken = 2_000;

/**
 * Wakes the next waiters of every unsettled key. Lines that this leaves out stay in their table, and the next
 * round passes the wake-up on to them if the key still has room.
 */
export async function wakeWaiters(workspace: Workspace): Promise<void> {
  const { tx, ledger } = workspace;
  if (ledger.permits.size === 0) return;
  workspace.flush();
  const permits = [...ledger.permits.values()].filter((permit) => permit.unsettled);
  if (permits.length === 0) return;
  const freeLocks = permits.filter(({ key, held }) => held === 0 && key.startsWith("lock:"));
  const [lines, fronts] = await Promise.all([
    tx.query(nextInLine, [
      arrayOf(permits, (permit) => permit.key),
      arrayOf(permits, (permit) => permit.held),
    ]),
    readFronts(tx, new Set(freeLocks.map((permit) => permit.key)), ledger.nowMs),
  ]);
  const calls = [...fronts].map(([key, id]) => ({ key, id }));
  const called = new Map<string, number>();
  const served = lines.filter(({ key, room, ids }) => {
    const before = called.get(key) ?? 0;
    if (before >= room || calls.length >= maxWoken) return false;
    called.set(key, before + (ids?.length ?? 0));
    for (const id of ids ?? []) calls.push({ key, id });
    return true;
  });
  if (served.length > 0)
    tx.send(dropLines, [arrayOf(served, (line) => line.key), arrayOf(served, (line) => line.line)]);
  await workspace.loadJobs(calls.map(({ id }) => id));
  for (const permit of permits) permit.unsettled = false;
  for (const { key, id } of calls) {
    const job = ledger.jobs.get(id);
    if (job && wake(ledger, job, key)) workspace.wokenKeys.add(key);
  }
}
