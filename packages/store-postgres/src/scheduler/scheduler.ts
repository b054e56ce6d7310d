import type { Logger, Meter, RoundStore, TenantSettings, TierSettings, Wakeups } from "@evenkeel/core";
import { cancelJob, expireLease, type Job, type Ledger, retryJob } from "@evenkeel/core/scheduling";
import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { isJobId } from "../jobs/job-id.js";
import { intakeStart } from "./intake/arrivals.js";
import { readExpired, readHeld } from "./load/leases.js";
import { RunningJobs } from "./load/running-jobs.js";
import { underSchedulerLock } from "./lock.js";
import { setQueuePaused, setTier } from "./policy-changes.js";
import { runRound } from "./round.js";
import { deleteTenant, forgetShares, setTenant } from "./tenant-changes.js";
import { Workspace } from "./workspace.js";

export type Scheduler = ReturnType<typeof createScheduler>;

// Finished jobs are removed outside the scheduler lock, by statements that skip locked rows.
const keepFromRemoval = statement(
  "select from evenkeel.job_states where id = any($1::text::uuid[]) for update",
);

const reapBatch = 500;

/** Everything that happens under the scheduler lock. */
export function createScheduler(context: { database: Database; wakeups: Wakeups; logger: Logger }) {
  const { database, wakeups } = context;
  const memory = { position: intakeStart, running: new RunningJobs() };

  async function change<T>(
    work: (workspace: Workspace) => T | Promise<T>,
    options: { meter?: Meter; reserved?: boolean } = {},
  ): Promise<T> {
    const { value, saved } = await underSchedulerLock(
      context,
      { reserved: options.reserved ?? false },
      async (tx, lock) => {
        const workspace = await Workspace.open(tx, lock, options.meter);
        return { value: await work(workspace), saved: await workspace.save() };
      },
    );
    if (saved.changes.length > 0) wakeups.publish("events");
    wakeups.publish("work");
    return value;
  }

  async function changeJobs(
    workspace: Workspace,
    ids: readonly string[],
    apply: (ledger: Ledger, job: Job) => boolean,
  ): Promise<Job[]> {
    const jobs = await workspace.loadJobs(ids.filter(isJobId));
    return jobs.filter((job) => apply(workspace.ledger, job));
  }

  const rounds: RoundStore = {
    canPrefetch: true,
    async run(request) {
      const round = await underSchedulerLock(context, { reserved: true }, (tx, lock) =>
        runRound(tx, lock, request, memory),
      ).catch((error) => {
        // The next connection may reach another server, whose transaction ids mean something else.
        memory.position = intakeStart;
        throw error;
      });
      memory.position = round.position;
      memory.running.keep(round.saved.running, round.xid);
      if (round.saved.changes.length > 0) wakeups.publish("events");
      if (round.saved.newlyRunnable) wakeups.publish("work");
      return round.result;
    },
    async reap({ meter } = {}) {
      // Looking needs no lock. Under it, each lease is checked again: a report may have come in between.
      const ids = await readExpired(database, reapBatch);
      if (ids.length === 0) return { reaped: 0, more: false };
      const reaped = await change((workspace) => changeJobs(workspace, ids, expireLease), {
        meter,
        reserved: true,
      });
      return { reaped: reaped.length, more: ids.length === reapBatch };
    },
    cancelRequests: (workerIds) => readHeld(database, workerIds, { cancelledOnly: true }),
  };

  return {
    rounds,
    async cancel(ids: readonly string[]): Promise<string[]> {
      const jobs = await change((workspace) => changeJobs(workspace, ids, cancelJob));
      if (jobs.some((job) => job.cancelRequested)) wakeups.publish("cancel");
      return jobs.map((job) => job.id);
    },
    async retry(ids: readonly string[]): Promise<string[]> {
      const jobs = await change((workspace) => {
        workspace.tx.send(keepFromRemoval, [listOf(ids.filter(isJobId))]);
        return changeJobs(workspace, ids, retryJob);
      });
      return jobs.map((job) => job.id);
    },
    setTenant: (id: string, settings: Partial<TenantSettings>) =>
      change((workspace) => setTenant(workspace, id, settings)),
    deleteTenant: (id: string) => change((workspace) => deleteTenant(workspace, id)),
    forgetShares: (id: string) => change((workspace) => forgetShares(workspace, id)),
    setTier: (name: string, settings: Partial<TierSettings>) =>
      change((workspace) => setTier(workspace, name, settings)),
    setQueuePaused: (name: string, paused: boolean) =>
      change((workspace) => setQueuePaused(workspace, name, paused)),
  };
}
