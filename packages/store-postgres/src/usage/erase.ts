import { type Database, statement } from "../database/database.js";
import { only } from "../database/indexed.js";
import { tenantKey } from "./cells.js";
import { amounts, each, quarterAmounts } from "./ledger.js";
import { awaitMark, inBulk, patienceMs } from "./mark.js";

/** What is not in the ledger yet is left out as it is read or folded, by the erasure's row. */
export function erase(database: Database, tenant: string): Promise<boolean> {
  return database.transaction(async (tx) => {
    tx.send(inBulk);
    tx.send(awaitMark);
    return only(await tx.query(eraseTenant, [tenant])).found;
  });
}

const less = each(amounts, (amount) => `${amount} = u.${amount} - gone.${amount}`);
const lessQuarters = each(quarterAmounts, (_, n) => `u.quarters[${n + 1}] - gone.quarters[${n + 1}]`);

const fromLedger = (table: string, changes: string) => `
  ${table} as (delete from evenkeel.usage_${table} where tenant = $1::text returning *),
  ${table}_sums as (
    update evenkeel.usage_${table} u set ${changes} from ${table} gone
    where u.ctid = (
      select ctid from evenkeel.usage_${table}
      where tenant = '' and at = gone.at and name = gone.name and queue = gone.queue and size = gone.size
    )
  )`;

// A lane's totals name nobody, and stay as they were.
const eraseTenant = statement<{ found: boolean }>(
  `with noted as (
    insert into evenkeel.usage_erasures select id, evenkeel.now_ms() from evenkeel.tenants where id = $1::text
    on conflict (tenant) do update set erased_at = excluded.erased_at
  ),
  ${fromLedger("days", less)},
  ${fromLedger("hours", `${less}, quarters = array[${lessQuarters}]`)},
  history as (
    update evenkeel.history h set (cell_count, cells) = (
      select count(*), coalesce(array_agg(cell), '{}') from unnest(h.cells) cell where cell.tenant <> $1::text
    )
    where ctid = any (array(
      select ctid from (
        select ctid, cells from evenkeel.history where key = ${tenantKey("$1::text")}
        union all
        select ctid, cells from evenkeel.history where kind = 'top' and key <> ''
      ) rows where exists (select from unnest(cells) cell where cell.tenant = $1::text)
    ))
  )
  select exists (select from hours) or exists (select from evenkeel.tenants where id = $1::text) as found`,
  patienceMs,
);
