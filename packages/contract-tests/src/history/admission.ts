import { groupBy, type Indexed, type Violation } from "./records.js";

/** Every acknowledged job is stored, and every stored job was asked for, once. */
export function* checkAdmission({ submits, jobs, jobsById, runs, events }: Indexed): Iterable<Violation> {
  const phantom = (message: string): Violation => ({ kind: "phantom_job", message });
  for (const submit of submits) {
    if (submit.outcome === "acknowledged" && !jobsById.has(submit.jobId)) {
      yield { kind: "lost_job", message: `Job ${submit.jobId} was acknowledged, and is not stored.` };
    }
  }

  const told = new Map(submits.map((submit) => [submit.request, submit]));
  for (const { id, request } of jobs) {
    if (request === undefined) continue;
    const submit = told.get(request);
    if (!submit) yield phantom(`Nobody submitted job ${id}.`);
    else if (submit.outcome === "refused") yield phantom(`Job ${id} is stored, but its submit was refused.`);
    else if (submit.outcome === "acknowledged" && submit.jobId !== id) {
      yield phantom(`Job ${id} is stored, but its client was told of job ${submit.jobId}.`);
    }
  }

  for (const field of ["request", "onceKey"] as const) {
    for (const [key, twins] of groupBy(jobs, (job) => job[field])) {
      if (twins.length > 1) yield phantom(`"${key}" gave the jobs ${twins.map(({ id }) => id).join(", ")}.`);
    }
  }

  for (const jobId of new Set([...runs, ...events].map((seen) => seen.jobId))) {
    if (!jobsById.has(jobId)) yield phantom(`Job ${jobId} ran or has events, and is not stored.`);
  }
}
