import { failureJobOf } from "@evenkeel/core/internal";
import { newRequestId } from "@evenkeel/core/kit";
import type { Job } from "@evenkeel/core/scheduling";
import { arrayOf, listOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import { jobIds, rulesOf } from "../../submit/batch.js";
import { notesOf } from "../stored-job.js";
import type { Workspace } from "../workspace.js";

// Not through evenkeel.submit, which would refuse a tenant at its maxBacklog, and so lose the news of the failure.
const insert = statement(`
  with added as (
    insert into evenkeel.jobs (
      created_at, run_at, id, tenant, name, queue, size, priority, max_attempts, timeout_ms, rules, input
    )
    select $1::float8, $1::float8, * from unnest(
      $2::text::uuid[], $3::text::text[], $4::text::text[], $5::text::text[], $6::text::text[], $7::text::integer[],
      $8::text::integer[], $9::text::float8[], $10::text::text[], $11::text::text[]
    ) returning id, tenant
  )
  insert into evenkeel.arrivals (tenant, job_ids) select tenant, array[id] from added order by id`);

/** Submits the `onFailure` job of each job whose failure is about to be written. */
export function submitFailureJobs(workspace: Workspace, changed: readonly Job[]): void {
  const failed = changed.filter((job) => job.state === "failed" && notesOf(job).storedState !== "failed");
  const jobs = failed.flatMap((job) => failureJobOf(job) ?? []);
  if (jobs.length === 0) return;
  workspace.hasSubmitted = true;
  workspace.tx.send(insert, [
    workspace.ledger.nowMs,
    listOf(jobIds(newRequestId(), jobs)),
    arrayOf(jobs, (job) => job.tenant),
    arrayOf(jobs, (job) => job.name),
    arrayOf(jobs, (job) => job.queue),
    arrayOf(jobs, (job) => job.size),
    arrayOf(jobs, (job) => job.priority),
    arrayOf(jobs, (job) => job.maxAttempts),
    arrayOf(jobs, (job) => job.timeoutMs),
    arrayOf(jobs, rulesOf),
    arrayOf(jobs, (job) => job.input),
  ]);
}
