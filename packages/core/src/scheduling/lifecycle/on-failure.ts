import { jobDefaults, type NewJob } from "../../jobs/new-job.js";
import type { FailedJob } from "../../jobs/options.js";
import { isOfDeletedTenant } from "../ledger/deleted-tenants.js";
import type { Job } from "../ledger/records.js";
import { reasonFor } from "./cause.js";

/** The job to submit for one that has just failed for good, if it asked for any. */
export function failureJobOf(job: Job): NewJob | undefined {
  const wanted = job.rules?.onFailure;
  if (!wanted || job.state !== "failed" || isOfDeletedTenant(job)) return undefined;
  const { queue, size, priority, maxAttempts, timeoutMs } = jobDefaults;
  const failed: FailedJob = { jobId: job.id, name: job.name, error: errorOf(job) };
  const tenant = job.share.account.id;
  return { queue, size, priority, maxAttempts, timeoutMs, ...wanted, tenant, input: JSON.stringify(failed) };
}

function errorOf({ newError, cause }: Job): FailedJob["error"] {
  if (newError) return { name: newError.name, message: newError.message, kind: newError.kind };
  const { code, message } = reasonFor(cause ?? { code: "discarded" });
  return { name: code, message };
}
