import {
  allDemandsOf,
  blankUse,
  type ClaimRecord,
  claimOf,
  isOrdered,
  type KeyUse,
} from "@evenkeel/core/internal";
import { type Ledger, queueingKey } from "@evenkeel/core/scheduling";
import { arrayOf, listOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";
import { type JobRow, jobColumns, type LoadedJob, loadedJob } from "./job-rows.js";

const permits = statement<{
  key: string;
  held: number;
  holder_id: string | null;
  use: Partial<KeyUse> | null;
}>(`
  select key, held, holder_id, use from evenkeel.permits where key = any($1::text::text[])
`);

const claims = statement<{ state: ClaimRecord | null }>(`
  select (select state from evenkeel.claims where key = wanted.key and tenant = wanted.tenant) as state
  from unnest($1::text::text[], $2::text::text[]) wanted (key, tenant)
`);

const twins = statement<JobRow>(`
  select ${jobColumns}
  from unnest($1::text::text[]) wanted (key)
  cross join lateral (select * from evenkeel.job_states where queueing_key = wanted.key offset 0) s
  cross join lateral (select * from evenkeel.jobs where id = s.id offset 0) j
`);

export async function loadPermits(tx: Session, ledger: Ledger, keys: readonly string[]): Promise<void> {
  const missing = new Set(keys.filter((key) => !ledger.permits.has(key)));
  if (missing.size === 0) return;
  const rows = await tx.query(permits, [listOf(missing)]);
  for (const key of missing) ledger.permit(key);
  for (const { key, held, holder_id: holderId, use } of rows)
    Object.assign(ledger.permit(key), { held, holderId, use: { ...blankUse(), ...use } });
}

/** Loads the claims, and their keys' permits. */
export async function loadClaims(
  tx: Session,
  ledger: Ledger,
  wanted: readonly { key: string; tenant: string }[],
): Promise<void> {
  const absent = wanted.filter(({ key, tenant }) => !ledger.permits.get(key)?.claims?.has(tenant));
  if (absent.length === 0) return;
  const missing = [...new Map(absent.map((each) => [`${each.key}\0${each.tenant}`, each])).values()];
  const [rows] = await Promise.all([
    tx.query(claims, [arrayOf(missing, ({ key }) => key), arrayOf(missing, ({ tenant }) => tenant)]),
    loadPermits(
      tx,
      ledger,
      missing.map(({ key }) => key),
    ),
  ]);
  for (const [index, { key, tenant }] of missing.entries())
    claimOf(ledger.permit(key), tenant, rows[index]?.state);
}

/** Loads the permits and claims that these jobs may take or return, and reads the twins that they may meet. */
export async function loadKeys(
  tx: Session,
  ledger: Ledger,
  jobs: readonly LoadedJob[],
): Promise<LoadedJob[]> {
  const orderedKeys: string[] = [];
  const claimed: { key: string; tenant: string }[] = [];
  const queueingKeys = new Set<string>();
  for (const { tenant, record } of jobs) {
    if (!record.rules) continue;
    // The record becomes the job, which then need not work these out again.
    const { demands } = Object.assign(record, { demands: allDemandsOf(tenant, record.rules) });
    for (const demand of demands) {
      if (isOrdered(demand)) orderedKeys.push(demand.key);
      else claimed.push({ key: demand.key, tenant });
    }
    const lock = record.rules.queueingLock;
    if (lock) queueingKeys.add(queueingKey(tenant, record.name, lock.key));
  }
  const [rows] = await Promise.all([
    queueingKeys.size > 0 ? tx.query(twins, [listOf(queueingKeys)]) : [],
    loadPermits(tx, ledger, orderedKeys),
    loadClaims(tx, ledger, claimed),
  ]);
  return rows.map(loadedJob);
}
