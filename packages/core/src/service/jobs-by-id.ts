import { setTimeout as sleep } from "node:timers/promises";
import { gather } from "../background/gather.js";
import { Pace } from "../background/pace.js";
import { isOutage } from "../background/retry.js";
import { checkLogOptions } from "../checks/filter.js";
import { checkName, show } from "../checks/values.js";
import { EvenkeelError } from "../errors.js";
import { isFinal, type JobStatus } from "../jobs/status.js";
import type { Service } from "../ports/service.js";
import type { Store } from "../ports/store.js";
import type { Change } from "./jobs-by-filter.js";
import { noSuchJob } from "./not-found.js";
import { withOutlook } from "./outlook.js";
import { unsupported } from "./supported-options.js";

export function jobsById(
  store: Store,
): Pick<Service, "status" | "cancel" | "retry" | "delete" | "logs" | "runNow"> {
  async function status(id: string): Promise<JobStatus> {
    const job = await store.jobs.get(checkName(id, "id"));
    if (!job) throw noSuchJob(id);
    return job;
  }

  const cancel = sharedChange(store, "cancel");
  const retry = sharedChange(store, "retry");
  const remove = sharedChange(store, "delete");

  // Each change reads first, so that a call that can change nothing never takes the scheduler lock.
  return {
    async status(id, options) {
      const job = await status(id);
      return options?.outlook === false ? job : withOutlook(store, job);
    },
    async cancel(id) {
      const job = await status(id);
      if (isFinal(job.state)) return job;
      await cancel(id);
      return status(id);
    },
    async retry(id) {
      const { state } = await status(id);
      const isRetried = (state === "failed" || state === "cancelled") && (await retry(id));
      const job = await status(id);
      if (isRetried) return job;
      throw conflict(job, "Only a failed or cancelled job can be retried.");
    },
    async runNow(id) {
      if (!store.changes.runNow) throw unsupported("runNow");
      const job = await status(id);
      if (isFinal(job.state)) throw conflict(job, "It has finished, so it has no wait to end.");
      if (job.state !== "scheduled") return job;
      await store.changes.runNow([id]);
      return status(id);
    },
    async logs(id, options) {
      if (!store.logs) throw unsupported("logs");
      const log = await store.logs.read(checkName(id, "id"), checkLogOptions(options).after);
      if (!log) throw noSuchJob(id);
      return log;
    },
    async delete(id) {
      const { state } = await status(id);
      if (isFinal(state) && (await remove(id))) return;
      throw conflict(await status(id), "Only a finished job can be deleted: cancel it first.");
    },
  };
}

const batchGapMs = 40;

/**
 * Every change takes the scheduler lock, and dispatch stands still meanwhile. So changes that come together share a
 * turn, and such turns are spaced out. The result says whether the job was changed.
 */
function sharedChange(store: Store, change: Change): (id: string) => Promise<boolean> {
  const pace = new Pace(batchGapMs);
  async function send(ids: string[]): Promise<boolean[]> {
    if (ids.length > 1) await sleep(pace.book(change, batchGapMs));
    const changed = new Set(await store.changes[change]([...new Set(ids)]));
    // Of two callers who name the same job, only one has changed it.
    return ids.map((id) => changed.delete(id));
  }
  return gather({ send, most: 250, isEveryones: isOutage });
}

function conflict(job: JobStatus, rule: string): EvenkeelError {
  return new EvenkeelError("conflict", `Job ${show(job.id)} is in state ${job.state}. ${rule}`);
}
