import type {
  KeyRef,
  Logger,
  Meter,
  RoundStore,
  TenantSettings,
  TierSettings,
  Wakeups,
} from "@evenkeel/core";
import { runJobNow } from "@evenkeel/core/internal";
import { cancelJob, expireLease, type Job, type Ledger, retryJob } from "@evenkeel/core/scheduling";
import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { isJobId } from "../jobs/job-id.js";
import { noteLostAttempts } from "../processes/processes.js";
import { Healer, type HealingOptions } from "./heal/healer.js";
import { createRepairs } from "./heal/repairs.js";
import { createWatch } from "./heal/watch.js";
import { hasIdleShares, removeIdleShares } from "./idle-shares.js";
import { changeKey, type KeyChange } from "./keys/key-changes.js";
import { loadJobs } from "./load/jobs.js";
import { readExpired, readHeld } from "./load/leases.js";
import { Memory, type MemoryOptions, usualMemory } from "./memory.js";
import { setTypePaused } from "./pauses/pauses.js";
import { save } from "./phases/save.js";
import { setQueuePaused, setTier } from "./policy-changes.js";
import { RoundQueue } from "./round-queue.js";
import { deleteTenant, forgetShares, setTenant } from "./tenant-changes.js";
import { passDownNow, wakeSleepers } from "./trees/requests.js";
import { openWorkspace, type Workspace } from "./workspace.js";

export type Scheduler = ReturnType<typeof createScheduler>;

// Finished jobs are removed outside the scheduler lock, by statements that skip locked rows.
const keepFromRemoval = statement(
  "select from evenkeel.job_states where id = any($1::text::uuid[]) for update",
);

const reapBatch = 500;

/** Everything that happens under the scheduler lock. */
export function createScheduler(
  context: { database: Database; wakeups: Wakeups; logger: Logger },
  memoryOptions: MemoryOptions = usualMemory,
) {
  const { database, wakeups } = context;
  const memory = new Memory(memoryOptions);
  const healer = new Healer({ ...context, onChange: () => announce(true) });
  const queue = new RoundQueue(context, memory, healer);
  const watch = createWatch(database, healer);

  function announce(hasEvents: boolean): void {
    memory.outdate();
    if (hasEvents) wakeups.publish("events");
    wakeups.publish("work");
  }

  /** A change outside the rounds. It has a ledger of its own, so that no round waits for its connection. */
  async function change<T>(
    work: (workspace: Workspace) => T | Promise<T>,
    options: HealingOptions & { meter?: Meter } = { reserved: false },
  ): Promise<T> {
    const { value, saved, wrote } = await healer.run(options, async (tx, journal) => {
      const workspace = await openWorkspace(
        tx,
        { meter: options.meter, random: memoryOptions.random },
        journal,
      );
      return { value: await work(workspace), saved: save(workspace), wrote: tx.wrote };
    });
    if (wrote) announce(saved.changes.length > 0);
    return value;
  }

  async function changeJobs(
    workspace: Workspace,
    ids: readonly string[],
    apply: (ledger: Ledger, job: Job) => boolean,
  ): Promise<Job[]> {
    return (await loadJobs(workspace, ids)).filter((job) => apply(workspace.ledger, job));
  }

  const rounds: RoundStore = {
    canPrefetch: true,
    canOverlap: !database.isEmbedded,
    run: (request) => queue.run(request),
    async reap({ meter } = {}) {
      // Looking needs no lock. Under it, each lease is checked again: a report may have come in between.
      const ids = await readExpired(database, reapBatch);
      const expire = async (workspace: Workspace) => {
        const reaped = await changeJobs(workspace, ids, expireLease);
        // The reaped rows are written later, so they still name their workers.
        if (reaped.length > 0)
          noteLostAttempts(
            workspace.tx,
            reaped.map(({ id }) => id),
          );
        return { reaped: reaped.length, isAnyGone: ids.some((id) => !workspace.ledger.jobs.has(id)) };
      };
      const { reaped = 0, isAnyGone = false } =
        ids.length > 0 ? await change(expire, { meter, reserved: true, simplify: () => false }) : {};
      await watch(isAnyGone);
      return { reaped, more: ids.length === reapBatch };
    },
    cancelRequests: (workerIds) => readHeld(database, workerIds, { cancelledOnly: true }),
  };

  return {
    rounds,
    repairs: createRepairs(database, healer, () => wakeups.publish("work")),
    async cancel(ids: readonly string[]): Promise<string[]> {
      const { jobs, hasAskedToStop } = await change(async (workspace) => {
        const jobs = await changeJobs(workspace, ids, cancelJob);
        await passDownNow(workspace);
        return { jobs, hasAskedToStop: workspace.hasAskedToStop };
      });
      if (hasAskedToStop || jobs.some((job) => job.cancelRequested)) wakeups.publish("cancel");
      return jobs.map((job) => job.id);
    },
    retry: (ids: readonly string[]) =>
      change(async (workspace) => {
        workspace.tx.send(keepFromRemoval, [listOf(ids.filter(isJobId))]);
        const jobs = await changeJobs(workspace, ids, retryJob);
        await passDownNow(workspace);
        return jobs.map((job) => job.id);
      }),
    runNow: (ids: readonly string[]) =>
      change(async (workspace) => {
        const due = await changeJobs(workspace, ids, runJobNow);
        const woken = await wakeSleepers(workspace, await loadJobs(workspace, ids));
        return [...due, ...woken].map((job) => job.id);
      }),
    setTenant: (id: string, settings: Partial<TenantSettings>) =>
      change((workspace) => setTenant(workspace, id, settings)),
    deleteTenant: (id: string) => change((workspace) => deleteTenant(workspace, id)),
    forgetShares: (id: string) => change((workspace) => forgetShares(workspace, id)),
    /** True when another batch is left. */
    async removeIdleShares(): Promise<boolean> {
      if (!(await hasIdleShares(database))) return false;
      await change(removeIdleShares);
      return hasIdleShares(database);
    },
    setTier: (name: string, settings: Partial<TierSettings>) =>
      change((workspace) => setTier(workspace, name, settings)),
    setQueuePaused: (name: string, paused: boolean) =>
      change((workspace) => setQueuePaused(workspace, name, paused)),
    changeKey: (ref: KeyRef, fields: KeyChange) => change((workspace) => changeKey(workspace, ref, fields)),
    setTypePaused: (name: string, paused: boolean) =>
      change((workspace) => setTypePaused(workspace, name, paused)),
  };
}
