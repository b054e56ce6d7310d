import type { Meter } from "@evenkeel/core";
import { type Change, type Job, Ledger, reviewStanding, type Share } from "@evenkeel/core/scheduling";
import type { OpenTransaction } from "../database/database.js";
import { loadKeys } from "./keys/load-keys.js";
import { writePermits } from "./keys/write-permits.js";
import { readBasics } from "./load/basics.js";
import { type LoadedJob, readJobs } from "./load/job-rows.js";
import { addQueues, readQueues } from "./load/queues.js";
import { addTenantRow, readTenants, type TenantRow } from "./load/tenants.js";
import type { SchedulerState } from "./lock.js";
import { writeEvents } from "./write/events.js";
import { writeLanes } from "./write/lanes.js";
import { writeShares } from "./write/shares.js";
import { StoredJobs } from "./write/stored-jobs.js";
import { writeTenants } from "./write/tenants.js";

export interface Saved {
  changes: Change[];
  /** The jobs that it wrote and that now run. */
  running: Job[];
  /** A share can run that could not before, which other replicas' idle workers should hear of. */
  newlyRunnable: boolean;
  /** When a key that this transaction changed needs another round. */
  permitsWakeAtMs: number | null;
}

/** One transaction under the scheduler lock: it fills a ledger from the database, and writes its changes back. */
export class Workspace {
  readonly tx: OpenTransaction;
  readonly ledger: Ledger;
  readonly state: SchedulerState;
  /** By job id, as far as they have been read. */
  readonly inputs = new Map<string, string>();
  readonly wokenKeys = new Set<string>();
  readonly #runnableBefore = new Set<Share>();
  readonly #jobs = new StoredJobs();
  #wrote = false;

  private constructor(tx: OpenTransaction, ledger: Ledger, state: SchedulerState) {
    this.tx = tx;
    this.ledger = ledger;
    this.state = state;
  }

  static async open(
    tx: OpenTransaction,
    lock: Promise<SchedulerState>,
    meter: Meter = "slot",
  ): Promise<Workspace> {
    const [state, { nowMs, tiers }] = await Promise.all([lock, readBasics(tx)]);
    return new Workspace(
      tx,
      new Ledger({ nowMs, tiers, meter, lastSeq: state.lastSeq, random: Math.random }),
      state,
    );
  }

  /** Loads the tenants with all their shares, and the lanes of those shares and of `queues`. */
  async loadTenants(ids: Iterable<string>, queues: Iterable<string> = []): Promise<void> {
    const { tx, ledger } = this;
    const missing = absent(ids, ledger.accounts);
    const [rows, queueRows] = await Promise.all([
      readTenants(tx, missing),
      readQueues(tx, absent(queues, ledger.queues)),
    ]);
    addQueues(ledger, queueRows);
    await this.addTenants(missing, rows);
  }

  /** `rows` are all that there are of `ids`, none of which the ledger has yet. */
  async addTenants(ids: ReadonlySet<string>, rows: readonly TenantRow[]): Promise<void> {
    const { tx, ledger } = this;
    const queues = rows.filter((row) => row.share_id !== null).map((row) => row.queue);
    addQueues(ledger, await readQueues(tx, absent(queues, ledger.queues)));
    for (const row of rows) {
      const { share } = addTenantRow(ledger, row);
      if (share?.runnable) this.#runnableBefore.add(share);
    }
    // Time has passed since they were written, and their tier may have been edited.
    for (const id of ids) reviewStanding(ledger, ledger.account(id));
  }

  async loadJobs(ids: readonly string[]): Promise<Job[]> {
    const { jobs } = this.ledger;
    await this.addJobs(await readJobs(this.tx, [...absent(ids, jobs)]));
    return [...new Set(ids)].flatMap((id) => jobs.get(id) ?? []);
  }

  /** Adds the jobs with all that they depend on. For one that the ledger has already, the ledger's version stands. */
  async addJobs(loaded: readonly LoadedJob[]): Promise<void> {
    const { tx, ledger } = this;
    const added = loaded.filter(({ record }) => !ledger.jobs.has(record.id));
    if (added.length === 0) return;
    const [twins] = await Promise.all([
      loadKeys(tx, ledger, added),
      this.loadTenants(
        added.map(({ tenant }) => tenant),
        added.map(({ queue }) => queue),
      ),
    ]);
    for (const { record, tenant, queue, size, row, input } of added) {
      if (ledger.jobs.has(record.id)) continue;
      this.#jobs.remember(ledger.addJob(record, ledger.share(ledger.account(tenant), queue, size)), row);
      if (input) this.inputs.set(record.id, input);
    }
    await this.addJobs(twins);
  }

  /** Notes a write that the ledger does not know of, so that the transaction commits. */
  markWritten(): void {
    this.#wrote = true;
  }

  /** Sends the changed jobs on ahead, so that the database writes them while this process plans. */
  writeJobs(): void {
    this.#wrote ||= this.ledger.dirty.jobs.size > 0;
    this.#jobs.write(this.tx, this.ledger);
  }

  /** Writes jobs, lines and shares early, for a statement that reads them. */
  flush(): void {
    const { shares } = this.ledger.dirty;
    this.writeJobs();
    this.#wrote ||= shares.size > 0;
    writeShares(this.tx, shares);
    shares.clear();
  }

  /** Queues the last writes. They go out with the commit. */
  async save(): Promise<Saved> {
    const { tx, ledger } = this;
    const { dirty } = ledger;
    this.flush();
    const changes = ledger.changes.take();
    if (this.#wrote || dirty.accounts.size + dirty.permits.size > 0) {
      writeTenants(tx, dirty.accounts);
      writeLanes(tx, dirty.lanes);
      writeEvents(tx, ledger, this.state.lastEventId, changes);
    } else tx.discard();
    const isNew = (share: Share) => share.runnable && !this.#runnableBefore.has(share);
    const newlyRunnable = [...dirty.accounts].some((account) => account.shares.some(isNew));
    return {
      changes,
      running: this.#jobs.writtenRunning(),
      newlyRunnable,
      permitsWakeAtMs: dirty.permits.size > 0 ? await writePermits(this) : null,
    };
  }
}

function absent(keys: Iterable<string>, from: ReadonlyMap<string, unknown>): Set<string> {
  const missing = new Set<string>();
  for (const key of keys) if (!from.has(key)) missing.add(key);
  return missing;
}
