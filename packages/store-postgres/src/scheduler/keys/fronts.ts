import { listOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";

// Only a global lock has more than one line. There a tenant whose first job cannot run is passed over, or one
// paused tenant would stall the others. When none can run, the oldest keeps the front.
const fronts = statement<{ key: string; id: string | null }>(`
  select wanted.key, coalesce(
    (
      select head.job_id
      from (select line, turn from evenkeel.lines where key = wanted.key and ordered order by turn offset 0) line
      cross join lateral (
        select job_id from evenkeel.waiters where key = wanted.key and line = line.line order by priority, intake_seq limit 1
      ) head
      cross join lateral (select tenant, state, size, wait_key from evenkeel.job_states where id = head.job_id offset 0) s
      cross join lateral (select queue from evenkeel.jobs where id = head.job_id offset 0) j
      where (s.state = 'blocked' and s.wait_key = wanted.key) or (
        case s.state
          when 'ready' then (select runnable from evenkeel.shares where tenant = s.tenant and queue = j.queue and size = s.size)
          else (select not (paused or deleted) from evenkeel.tenants where id = s.tenant) is not false
        end
        and (select true from evenkeel.paused_queues where name = j.queue) is null
        and (
          select bool_or(j.queue = any(queues) and strpos('sm md lg', size) >= strpos('sm md lg', s.size))
          from evenkeel.processes where kind = 'worker' and expires_at > $2
        ) is not false
      )
      limit 1
    ),
    (
      select job_id from evenkeel.waiters
      where key = wanted.key
        and line = (select line from evenkeel.lines where key = wanted.key and ordered order by turn limit 1)
      order by priority, intake_seq limit 1
    )
  ) as id
  from unnest($1::text::text[]) wanted (key)
`);

/** The one job that may take each ordered lock next. What the ledger has changed must have been flushed. */
export async function readFronts(
  tx: Session,
  keys: ReadonlySet<string>,
  nowMs: number,
): Promise<Map<string, string>> {
  const rows = keys.size > 0 ? await tx.query(fronts, [listOf(keys), nowMs]) : [];
  return new Map(rows.flatMap(({ key, id }) => (id === null ? [] : [[key, id]])));
}
