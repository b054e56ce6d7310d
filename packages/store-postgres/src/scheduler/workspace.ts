import { limits, type Meter } from "@evenkeel/core";
import {
  type Change,
  type Job,
  Ledger,
  type Place,
  placesOf,
  reviewStanding,
  type Share,
} from "@evenkeel/core/scheduling";
import type { OpenTransaction } from "../database/database.js";
import { loadKeys } from "./keys/load-keys.js";
import { releaseQueueingKeys } from "./keys/queueing.js";
import { type PlaceChange, writeLines } from "./keys/write-lines.js";
import { writePermits } from "./keys/write-permits.js";
import { readBasics } from "./load/basics.js";
import { type JobRow, jobOf, readJobs } from "./load/job-rows.js";
import { addQueues, readQueues } from "./load/queues.js";
import { addTenantRow, readTenants } from "./load/tenants.js";
import type { SchedulerState } from "./lock.js";
import { writeEvents } from "./write/events.js";
import { insertJobs, updateJobs } from "./write/jobs.js";
import { writeLanes } from "./write/lanes.js";
import { writeShares } from "./write/shares.js";
import { writeTenants } from "./write/tenants.js";

export interface Saved {
  changes: Change[];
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
  readonly #unstored = new Set<Job>();
  readonly #storedPlaces = new Map<Job, readonly Place[]>();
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
    const others = rows.filter((row) => row.share_id !== null).map((row) => row.queue);
    addQueues(ledger, await readQueues(tx, absent(others, ledger.queues)));
    for (const row of rows) {
      const { share } = addTenantRow(ledger, row);
      if (share?.runnable) this.#runnableBefore.add(share);
    }
    // Time has passed since they were written, and their tier may have been edited.
    for (const id of missing) reviewStanding(ledger, ledger.account(id));
  }

  async loadJobs(ids: readonly string[]): Promise<Job[]> {
    await this.addJobs(await readJobs(this.tx, [...absent(ids, this.ledger.jobs)]));
    return this.#known(ids);
  }

  /** Adds the jobs with all that they depend on. For one that the ledger has already, the ledger's version stands. */
  async addJobs(rows: readonly JobRow[]): Promise<Job[]> {
    const { tx, ledger } = this;
    const added = rows
      .filter((row) => !ledger.jobs.has(row.id))
      .map((row) => ({ row, tenant: row.tenant, record: jobOf(row) }));
    if (added.length > 0) {
      const [twins] = await Promise.all([
        loadKeys(tx, ledger, added),
        this.loadTenants(
          added.map(({ tenant }) => tenant),
          added.map(({ row }) => row.queue),
        ),
      ]);
      for (const { row, record } of added) {
        if (ledger.jobs.has(row.id)) continue;
        const job = ledger.addJob(record, ledger.share(ledger.account(row.tenant), row.queue, row.size));
        if (job.state === null) this.#unstored.add(job);
        if (job.rules) this.#storedPlaces.set(job, placesOf(job));
        if (row.input) this.inputs.set(job.id, row.input);
      }
      await this.addJobs(twins);
    }
    return this.#known(rows.map((row) => row.id));
  }

  /** Notes a write that the ledger does not know of, so that the transaction commits. */
  markWritten(): void {
    this.#wrote = true;
  }

  /** Writes jobs, lines and shares early, for a statement that reads them. */
  flush(): void {
    const { tx, ledger } = this;
    const jobs = [...ledger.dirty.jobs];
    insertJobs(
      tx,
      jobs.filter((job) => this.#unstored.has(job)),
    );
    updateJobs(
      tx,
      jobs.filter((job) => !this.#unstored.delete(job)),
      limits.errorsKept,
    );
    const keyed = jobs.filter((job) => job.rules);
    releaseQueueingKeys(
      tx,
      keyed.filter((job) => job.rules?.queueingLock && !job.holdsKey && job.attempt <= 1),
    );
    writeLines(
      tx,
      ledger,
      keyed.map((job) => this.#replacePlaces(job)),
    );
    writeShares(tx, ledger.dirty.shares);
    this.#wrote ||= jobs.length + ledger.dirty.shares.size > 0;
    ledger.dirty.jobs.clear();
    ledger.dirty.shares.clear();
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
      newlyRunnable,
      permitsWakeAtMs: dirty.permits.size > 0 ? await writePermits(this) : null,
    };
  }

  #replacePlaces(job: Job): PlaceChange {
    const change = { job, before: this.#storedPlaces.get(job) ?? [], after: placesOf(job) };
    this.#storedPlaces.set(job, change.after);
    return change;
  }

  #known(ids: readonly string[]): Job[] {
    return [...new Set(ids)].flatMap((id) => this.ledger.jobs.get(id) ?? []);
  }
}

function absent(keys: Iterable<string>, from: ReadonlyMap<string, unknown>): Set<string> {
  const missing = new Set<string>();
  for (const key of keys) if (!from.has(key)) missing.add(key);
  return missing;
}
