import type { Account } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { type OpenTransaction, statement } from "../../database/database.js";

const upsert = statement(`
  insert into evenkeel.tenants (
    id, running, backlog, usage_ms, usage_updated_at, starts, due_at, wake_at, purge_through, tier_tag, waits_for_seat
  )
  select
    unnest($1::text::text[]), unnest($2::text::integer[]), unnest($3::text::bigint[]), unnest($4::text::float8[]),
    unnest($5::text::float8[]), unnest($6::text::json[]), unnest($7::text::float8[]), unnest($8::text::float8[]),
    unnest($9::text::bigint[]), unnest($10::text::float8[]), unnest($11::text::boolean[])
  on conflict (id) do update set
    running = excluded.running, backlog = excluded.backlog, usage_ms = excluded.usage_ms,
    usage_updated_at = excluded.usage_updated_at, starts = excluded.starts, due_at = excluded.due_at,
    wake_at = excluded.wake_at, purge_through = excluded.purge_through, tier_tag = excluded.tier_tag,
    waits_for_seat = excluded.waits_for_seat
`);

/** Writes what scheduling changes. A tenant's settings are written by whoever sets them. */
export function writeTenants(tx: OpenTransaction, accounts: ReadonlySet<Account>): void {
  if (accounts.size === 0) return;
  tx.send(upsert, [
    arrayOf(accounts, (account) => account.id),
    arrayOf(accounts, (account) => account.running),
    arrayOf(accounts, (account) => account.backlog),
    arrayOf(accounts, (account) => account.usageMs),
    arrayOf(accounts, (account) => account.usageUpdatedAtMs),
    arrayOf(accounts, ({ starts }) => (starts.length > 0 ? JSON.stringify(starts) : null)),
    arrayOf(accounts, (account) => account.dueAtMs),
    arrayOf(accounts, (account) => account.wakeAtMs),
    arrayOf(accounts, (account) => account.purgeThrough),
    arrayOf(accounts, (account) => account.tierTag),
    arrayOf(accounts, (account) => account.waitsForSeat),
  ]);
}
