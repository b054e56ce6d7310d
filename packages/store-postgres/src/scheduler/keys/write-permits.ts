import { arrayOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import { onlyRow } from "../lock.js";
import type { Workspace } from "../workspace.js";

// A key needs another look while a line that has not been woken could use it. A free global ordered lock is also
// looked at each second, since the tenant at its front may be paused or capped at any time.
const write = statement<{ wakeAtMs: number | null }>(`
  with changed as (
    select key, held, holder_id, case
      when exists (select from evenkeel.lines where key = permit.key and not ordered and permit_limit > permit.held offset 0) then $6::float8
      when held > 0 then null
      else case (select count(*) from (select from evenkeel.lines where key = permit.key and ordered limit 2) few)
        when 1 then case when unsettled then $6 end
        when 2 then case when unsettled or woke then $6 else $6 + 1000 end
      end
    end as wake_at
    from unnest($1::text::text[], $2::text::integer[], $3::text::uuid[], $4::text::boolean[], $5::text::boolean[])
      permit (key, held, holder_id, unsettled, woke)
  ), unused as (
    delete from evenkeel.permits where key = any(array(select key from changed where held = 0 and wake_at is null))
  ), used as (
    insert into evenkeel.permits (key, held, holder_id, wake_at)
    select * from changed where held > 0 or wake_at is not null
    on conflict (key) do update set held = excluded.held, holder_id = excluded.holder_id, wake_at = excluded.wake_at
  )
  select min(wake_at) as "wakeAtMs" from changed
`);

/** Writes the changed permits, after their lines. Resolves to when the first of them needs another round. */
export async function writePermits({ tx, ledger, wokenKeys }: Workspace): Promise<number | null> {
  const permits = ledger.dirty.permits;
  const rows = await tx.query(write, [
    arrayOf(permits, (permit) => permit.key),
    arrayOf(permits, (permit) => permit.held),
    arrayOf(permits, (permit) => permit.holderId),
    arrayOf(permits, (permit) => permit.unsettled),
    arrayOf(permits, (permit) => wokenKeys.has(permit.key)),
    ledger.nowMs,
  ]);
  return onlyRow(rows).wakeAtMs;
}
