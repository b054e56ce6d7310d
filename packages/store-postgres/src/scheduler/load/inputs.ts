import type { Job } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import type { Workspace } from "../workspace.js";

const inputsById = statement<{ id: string; input: string | null }>(`
  select id, input from evenkeel.jobs where id = any($1::text::uuid[])
`);

/** Reads the inputs that did not come with their jobs. */
export async function loadInputs({ tx, inputs }: Workspace, jobs: readonly Job[]): Promise<void> {
  const missing = jobs.filter((job) => job.inputBytes > 0 && !inputs.has(job.id));
  if (missing.length === 0) return;
  for (const { id, input } of await tx.query(inputsById, [arrayOf(missing, (job) => job.id)])) {
    if (input !== null) inputs.set(id, input);
  }
}
