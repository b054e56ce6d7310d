import { firstAbleToRun, type LineHead } from "@evenkeel/core/internal";
import { listOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";
import { Drift } from "../heal/drift.js";

const lineHeads = statement<{ key: string; heads: LineHead[] | null }>(`
  select wanted.key, (
    select json_agg(json_build_object(
      'id', head.job_id, 'state', case when j.queue is not null then s.state end, 'waitKey', s.wait_key,
      'shareIsRunnable', (select runnable from evenkeel.shares where tenant = s.tenant and queue = j.queue and size = s.size) is true,
      'tenantIsActive', (select not (paused or deleted) from evenkeel.tenants where id = s.tenant) is not false,
      'queueIsPaused', (select true from evenkeel.paused_queues where name = j.queue) is not null,
      'hasWorker', (
        select bool_or(j.queue = any(queues) and strpos('sm md lg', size) >= strpos('sm md lg', s.size))
        from evenkeel.processes where kind = 'worker' and expires_at > $2
      )
    ))
    from (select line from evenkeel.lines where key = wanted.key and ordered order by turn limit $3) line
    cross join lateral (
      select job_id from evenkeel.waiters where key = wanted.key and line = line.line order by priority, intake_seq limit 1
    ) head
    left join lateral (select tenant, state, size, wait_key from evenkeel.job_states where id = head.job_id offset 0) s on true
    left join lateral (select queue from evenkeel.jobs where id = head.job_id offset 0) j on true
  ) as heads
  from unnest($1::text::text[]) wanted (key)
`);

/** The one job that may take each ordered lock next. What the ledger has changed must have been flushed. */
export async function readFronts(
  tx: Session,
  keys: ReadonlySet<string>,
  nowMs: number,
): Promise<Map<string, string>> {
  const fronts = new Map<string, string>();
  // Nearly always the oldest line can run, so more are read only for the locks where none of the first can.
  for (let open = [...keys], count = 2; open.length > 0; count *= 32) {
    const rows = await tx.query(lineHeads, [listOf(open), nowMs, count]);
    open = [];
    for (const { key, heads } of rows) {
      if (!heads?.[0]) continue;
      if (heads.some((head) => head.state === null))
        throw new Drift("A job that waits for a lock does not exist.");
      const able = firstAbleToRun(key, heads);
      // When none can run, the oldest keeps the front.
      fronts.set(key, (able ?? heads[0]).id);
      if (!able && heads.length === count) open.push(key);
    }
  }
  return fronts;
}
