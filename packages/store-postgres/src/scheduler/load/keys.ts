import { demandsOf, type Ledger, queueingKey } from "@evenkeel/core/scheduling";
import { listOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";
import { type JobRow, jobColumns, type LoadedJob, loadedJob } from "./job-rows.js";

const permits = statement<{ key: string; held: number; holder_id: string | null }>(`
  select key, held, holder_id from evenkeel.permits where key = any($1::text::text[])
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
  for (const { key, held, holder_id: holderId } of rows)
    Object.assign(ledger.permit(key), { held, holderId });
}

/** Loads the permits that these jobs may take or return, and reads the twins that they may meet. */
export async function loadKeys(
  tx: Session,
  ledger: Ledger,
  jobs: readonly LoadedJob[],
): Promise<LoadedJob[]> {
  const executionKeys: string[] = [];
  const queueingKeys = new Set<string>();
  for (const { tenant, record } of jobs) {
    if (!record.rules) continue;
    for (const demand of demandsOf(tenant, record.rules)) executionKeys.push(demand.key);
    const lock = record.rules.queueingLock;
    if (lock) queueingKeys.add(queueingKey(tenant, record.name, lock.key));
  }
  const [rows] = await Promise.all([
    queueingKeys.size > 0 ? tx.query(twins, [listOf(queueingKeys)]) : [],
    loadPermits(tx, ledger, executionKeys),
  ]);
  return rows.map(loadedJob);
}
