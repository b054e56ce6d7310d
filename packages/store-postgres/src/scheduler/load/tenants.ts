import type { Size } from "@evenkeel/core";
import type {
  Account,
  AccountRecord,
  Cursor,
  Ledger,
  Share,
  ShareRecord,
  Starts,
} from "@evenkeel/core/scheduling";
import { listOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";
import { onlyRow } from "../lock.js";
import { type LimitColumns, rateOf } from "./basics.js";

/** One for each share of a tenant. A tenant with none has one row, whose share columns are null. */
export interface TenantRow extends LimitColumns {
  id: string;
  tier: string;
  multiplier: number;
  paused: boolean;
  running: number;
  backlog: number;
  usage_ms: number;
  usage_updated_at: number;
  starts: Starts | null;
  due_at: number | null;
  wake_at: number | null;
  deleted: boolean;
  deleted_at: number | null;
  purge_through: number | null;
  share_id: number | null;
  queue: string;
  size: Size;
  tag: string;
  provisional: string;
  tier_weight: number;
  head_seq: number;
  runnable: boolean;
  weight: number;
  cursors: Cursor[];
  ready: number;
  share_running: number;
  share_backlog: number;
  average_cost_ms: number | null;
  average_wait_ms: number;
  served_ms: number;
}

// One JSON value, since the driver takes several times longer over a field than JSON.parse does.
const tenants = statement<{ rows: TenantRow[] | null }>(`
  select json_agg(tenant) as rows from (
    select t.id, t.tier, t.multiplier, t.paused, t.cap, t.rate_limit, t.rate_per_ms, t.max_backlog, t.usage_allowance_ms,
      t.running, t.backlog, t.usage_ms, t.usage_updated_at, t.starts, t.due_at, t.wake_at,
      t.deleted, t.deleted_at, t.purge_through,
      s.id as share_id, s.queue, s.size, s.tag::text, s.provisional::text, s.tier_weight, s.head_seq, s.runnable, s.weight, s.cursors,
      s.ready, s.running as share_running, s.backlog as share_backlog, s.average_cost_ms, s.average_wait_ms, s.served_ms
    from unnest($1::text::text[]) wanted (id)
    cross join lateral (select * from evenkeel.tenants where id = wanted.id offset 0) t
    left join lateral (select * from evenkeel.shares where tenant = wanted.id offset 0) s on true
  ) tenant
`);

export async function readTenants(tx: Session, ids: ReadonlySet<string>): Promise<TenantRow[]> {
  return ids.size > 0 ? (onlyRow(await tx.query(tenants, [listOf(ids)])).rows ?? []) : [];
}

/** The lanes of the row's queue must be in the ledger. */
export function addTenantRow(ledger: Ledger, row: TenantRow): { account: Account; share: Share | null } {
  const account = ledger.accounts.get(row.id) ?? ledger.addAccount(accountOf(row));
  if (row.share_id === null) return { account, share: null };
  return {
    account,
    share: ledger.addShare(shareOf(row.share_id, row), account, ledger.lane(row.queue, row.size)),
  };
}

function accountOf(row: TenantRow): AccountRecord {
  return {
    id: row.id,
    tier: row.tier,
    multiplier: row.multiplier,
    paused: row.paused,
    cap: row.cap,
    rate: rateOf(row),
    maxBacklog: row.max_backlog,
    usageAllowance: row.usage_allowance_ms,
    running: row.running,
    backlog: row.backlog,
    usageMs: row.usage_ms,
    usageUpdatedAtMs: row.usage_updated_at,
    starts: row.starts ?? [],
    dueAtMs: row.due_at,
    wakeAtMs: row.wake_at,
    deleted: row.deleted,
    deletedAtMs: row.deleted_at,
    purgeThrough: row.purge_through,
  };
}

function shareOf(id: number, row: TenantRow): ShareRecord {
  return {
    id,
    tag: BigInt(row.tag),
    provisional: BigInt(row.provisional),
    tierWeight: row.tier_weight,
    headSeq: row.head_seq,
    runnable: row.runnable,
    weight: row.weight,
    cursors: row.cursors,
    ready: row.ready,
    running: row.share_running,
    backlog: row.share_backlog,
    averageCostMs: row.average_cost_ms,
    averageWaitMs: row.average_wait_ms,
    servedMs: row.served_ms,
  };
}
