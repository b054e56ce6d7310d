import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Cluster } from "./cluster.js";

/** Has the handlers write a row through `once` on every attempt. The table has no key, so a second row would stay. */
export async function startWriting({ sql, folder, postgres }: Cluster): Promise<void> {
  await sql("create table written (job_id uuid not null)");
  writeFileSync(join(folder, "database-url"), postgres.url);
}

/** A job that has succeeded has exactly one row, and no job has more. */
export async function checkWritten({ sql }: Cluster): Promise<string[]> {
  const jobs = await sql(`
    select s.id, s.state, s.attempt, count(w.job_id)::integer as rows
    from evenkeel.job_states s left join written w on w.job_id = s.id group by s.id`);
  const problems = jobs
    .filter(({ state, rows }) => rows > 1 || (state === "succeeded" && rows === 0))
    .map(({ id, state, rows }) => `once: Job ${id} is ${state}, and wrote ${rows} rows.`);
  const hasRerun = jobs.some(({ attempt, rows }) => attempt > 1 && rows > 0);
  return hasRerun ? problems : [...problems, "once: No job that wrote was run again."];
}
