import type { Job } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";
import { isJobId } from "../../jobs/job-id.js";
import { onlyRow } from "../lock.js";
import { type LoadedJob, readJobs } from "./job-rows.js";

// A row whose xmin is the transaction that we wrote it in has not changed since.
const unchangedRows = statement<{ rows: (string | null)[] }>(`
  select json_agg((select ctid::text from evenkeel.job_states where id = kept.id and xmin = kept.xid)) as rows
  from (select unnest($1::text::uuid[]) as id, unnest($2::text::xid[]) as xid) kept
`);

const keptPerGeneration = 10_000;

type Kept = { job: LoadedJob; xid: string };

/** The running jobs that this replica last wrote, so that their reports need not read them whole again. */
export class RunningJobs {
  // Two generations bound it: jobs that ended elsewhere are never recalled, and go with the older one.
  #newer = new Map<string, Kept>();
  #older = new Map<string, Kept>();

  /** Call it only after the commit. */
  keep(jobs: readonly Job[], xid: string): void {
    if (this.#newer.size >= keptPerGeneration) [this.#older, this.#newer] = [this.#newer, new Map()];
    for (const job of jobs) {
      const { account, lane } = job.share;
      // Without its share, which would keep the whole ledger alive.
      const record = { ...job, share: undefined, clearance: undefined };
      this.#newer.set(job.id, {
        job: { record, tenant: account.id, queue: lane.queue, size: lane.size, row: null },
        xid,
      });
    }
  }

  /** Takes the jobs out, since the round will change them whether or not it commits. `read` gives all of `ids`. */
  recall(ids: readonly string[]) {
    const kept: Kept[] = [];
    const unknown: string[] = [];
    for (const id of new Set(ids)) {
      const entry = this.#newer.get(id) ?? this.#older.get(id);
      if (!this.#newer.delete(id)) this.#older.delete(id);
      if (entry) kept.push(entry);
      else if (isJobId(id)) unknown.push(id);
    }
    return {
      tenants: new Set(kept.map(({ job }) => job.tenant)),
      queues: new Set(kept.map(({ job }) => job.queue)),
      read: async (tx: Session) => (await Promise.all([confirm(tx, kept), readJobs(tx, unknown)])).flat(),
    };
  }
}

async function confirm(tx: Session, kept: readonly Kept[]): Promise<LoadedJob[]> {
  if (kept.length === 0) return [];
  const values = [arrayOf(kept, ({ job }) => job.record.id), arrayOf(kept, ({ xid }) => xid)];
  const { rows } = onlyRow(await tx.query(unchangedRows, values));
  const confirmed: LoadedJob[] = [];
  const changed: string[] = [];
  for (const [index, { job }] of kept.entries()) {
    job.row = rows[index] ?? null;
    if (job.row === null) changed.push(job.record.id);
    else confirmed.push(job);
  }
  return confirmed.concat(await readJobs(tx, changed));
}
