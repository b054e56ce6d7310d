import { endWait, isInStepWait } from "@evenkeel/core/internal";
import type { Job } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import type { Workspace } from "../workspace.js";
import { advanceCascades, readCascades } from "./cascades.js";
import { writeTrees } from "./write-trees.js";

const parentsAmong = statement<{ id: string }>(`
  select id from unnest($1::text::uuid[]) as id where (select true from evenkeel.parts where job_id = id limit 1)`);

/** Passes a cancel or a retry on to the first batch of children at once, so that a small family changes together. */
export async function passDownNow(workspace: Workspace): Promise<void> {
  const { tx, ledger } = workspace;
  if (ledger.trees.cascades.size === 0) return;
  const parents = await tx.query(parentsAmong, [arrayOf(ledger.trees.cascades.keys(), (job) => job.id)]);
  if (parents.length === 0) return;
  writeTrees(workspace);
  const ids = parents.map(({ id }) => id);
  await advanceCascades(workspace, await readCascades(workspace, ids));
}

const endSleeps = statement<{ job_id: string }>(`
  update evenkeel.steps set until = floor($2::float8)
  where job_id = any($1::text::uuid[]) and kind = 'sleep' and finished_at is null returning job_id`);

/** Ends the jobs' sleeps, and returns those that had any. The timeout of a waitFor is left alone. */
export async function wakeSleepers({ tx, ledger }: Workspace, jobs: readonly Job[]): Promise<Job[]> {
  const waiting = jobs.filter((job) => job.state === "scheduled" && isInStepWait(job));
  if (waiting.length === 0) return [];
  const rows = await tx.query(endSleeps, [arrayOf(waiting, (job) => job.id), ledger.nowMs]);
  const slept = new Set(rows.map((row) => row.job_id));
  return waiting.filter((job) => slept.has(job.id) && endWait(ledger, job));
}
