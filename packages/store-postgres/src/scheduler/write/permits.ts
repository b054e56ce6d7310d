import { nextLook } from "@evenkeel/core/internal";
import { arrayOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import { only } from "../../database/indexed.js";
import type { Workspace } from "../workspace.js";

// Only the database knows what lines a key has, so it picks the time of the next look from those that it is given.
const write = statement<{ wakeAtMs: number | null }>(`
  with changed as (
    select key, held, holder_id, case
      when exists (select from evenkeel.lines where key = permit.key and not ordered and permit_limit > permit.held offset 0)
        then with_open_line
      when coalesce(with_one, with_several) is not null then
        case (select count(*) from (select from evenkeel.lines where key = permit.key and ordered limit 2) few)
          when 1 then with_one when 2 then with_several
        end
    end as wake_at
    from unnest($1::text::text[], $2::text::integer[], $3::text::uuid[], $4::text::float8[], $5::text::float8[], $6::text::float8[])
      permit (key, held, holder_id, with_open_line, with_one, with_several)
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
export async function writePermits({ tx, ledger, wokenKeys }: Workspace): Promise<number> {
  const { permits } = ledger.dirty;
  if (permits.size === 0) return Infinity;
  const looks = [...permits].map((permit) => nextLook(permit, wokenKeys.has(permit.key), ledger.nowMs));
  const rows = await tx.query(write, [
    arrayOf(permits, (permit) => permit.key),
    arrayOf(permits, (permit) => permit.held),
    arrayOf(permits, (permit) => permit.holderId),
    arrayOf(looks, (look) => look.withOpenLine),
    arrayOf(looks, (look) => look.withOneOrderedLine),
    arrayOf(looks, (look) => look.withSeveralOrderedLines),
  ]);
  return only(rows).wakeAtMs ?? Infinity;
}
