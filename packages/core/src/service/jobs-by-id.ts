import { checkLogOptions } from "../checks/filter.js";
import { checkName, show } from "../checks/values.js";
import { EvenkeelError } from "../errors.js";
import { isFinal, type JobStatus } from "../jobs/status.js";
import type { Service } from "../ports/service.js";
import type { Store } from "../ports/store.js";
import { noSuchJob } from "./not-found.js";

export function jobsById(store: Store): Pick<Service, "status" | "cancel" | "retry" | "delete" | "logs"> {
  async function status(id: string): Promise<JobStatus> {
    const job = await store.jobs.get(checkName(id, "id"));
    if (!job) throw noSuchJob(id);
    return job;
  }

  // Each change reads first, so that a call that can change nothing never takes the scheduler lock.
  return {
    status,
    async cancel(id) {
      const job = await status(id);
      if (isFinal(job.state)) return job;
      await store.changes.cancel([id]);
      return status(id);
    },
    async retry(id) {
      const { state } = await status(id);
      const isRetried =
        (state === "failed" || state === "cancelled") && (await store.changes.retry([id])).length > 0;
      const job = await status(id);
      if (isRetried) return job;
      throw conflict(job, "Only a failed or cancelled job can be retried.");
    },
    async logs(id, options) {
      if (!store.logs) throw new EvenkeelError("invalid_config", "This store does not keep jobs' logs.");
      const log = await store.logs.read(checkName(id, "id"), checkLogOptions(options).after);
      if (!log) throw noSuchJob(id);
      return log;
    },
    async delete(id) {
      const { state } = await status(id);
      if (isFinal(state) && (await store.changes.delete([id])).length > 0) return;
      throw conflict(await status(id), "Only a finished job can be deleted: cancel it first.");
    },
  };
}

function conflict(job: JobStatus, rule: string): EvenkeelError {
  return new EvenkeelError("conflict", `Job ${show(job.id)} is in state ${job.state}. ${rule}`);
}
