import type { LineNeed } from "@evenkeel/core/internal";
import { arrayOf } from "../database/arrays.js";
import { statement } from "../database/database.js";
import { loadTenants } from "./load/tenants.js";
import type { Workspace } from "./workspace.js";

/** How many jobs really run in the tier `total.name`. It costs no more than there are running jobs. */
export const runningInTier = `(
  select count(*) from evenkeel.job_states s
  where worker_id is not null and (select tier from evenkeel.tenants where id = s.tenant) = total.name
)`;

const countedTotal = `${runningInTier}, (select count(*) from evenkeel.tenants where waits_for_seat and tier = total.name)`;

// Jobs that run already count. When the cap goes, rounds review the tenants in line, which unparks them.
const writeCap = statement(`
  with woken as (
    update evenkeel.tenants set wake_at = least(wake_at, $3) where waits_for_seat and tier = $1 and $2::integer is null
  )
  insert into evenkeel.tier_totals (name, cap, running, waiting)
  select name, $2, ${countedTotal} from (select $1::text collate "C" as name) total
  on conflict (name) do update set cap = excluded.cap, running = excluded.running, waiting = excluded.waiting
`);

const recount = statement(
  `update evenkeel.tier_totals total set (running, waiting) = (${countedTotal}) where cap is not null`,
);

const update = statement(`
  update evenkeel.tier_totals total
  set running = changed.running, waiting = changed.waiting, clock = changed.clock, kept_since = changed.kept_since
  from unnest($1::text::text[], $2::text::integer[], $3::text::integer[], $4::text::float8[], $5::text::float8[])
    changed (name, running, waiting, clock, kept_since)
  where total.name = changed.name
`);

const firstInLine = statement<{ id: string; tier_tag: number }>(`
  select id, tier_tag from evenkeel.tenants where waits_for_seat and tier = $1 order by tier_tag limit $2
`);

export function setTotalCap({ tx, ledger }: Workspace, name: string, cap: number | null): void {
  if (cap !== (ledger.tierTotals.get(name)?.cap ?? null)) tx.send(writeCap, [name, cap, ledger.nowMs]);
}

export function recountTierTotals({ tx, ledger }: Workspace): void {
  if (ledger.tierTotals.size > 0) tx.send(recount);
}

export function writeTierTotals(workspace: Workspace): void {
  const { tx, ledger } = workspace;
  const totals = ledger.dirty.tierTotals;
  if (totals.size === 0) return;
  tx.send(update, [
    arrayOf(totals, (total) => total.name),
    arrayOf(totals, (total) => total.running),
    arrayOf(totals, (total) => total.waiting),
    arrayOf(totals, (total) => total.clock),
    arrayOf(totals, (total) => total.keptSinceMs),
  ]);
  // A seat has just been kept for a tenant whose workers may be at another replica.
  for (const total of totals) workspace.hasNewlyRunnable ||= total.keptSinceMs === ledger.nowMs;
}

export async function loadLine(workspace: Workspace, { total, count }: LineNeed): Promise<void> {
  const rows = await workspace.tx.query(firstInLine, [total.name, count]);
  total.loadedTo = rows[count - 1]?.tier_tag ?? Infinity;
  await loadTenants(
    workspace,
    rows.map(({ id }) => id),
  );
}
