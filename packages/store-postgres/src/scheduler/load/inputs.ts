import type { Assignment } from "@evenkeel/core";
import { arrayOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";

const inputsById = statement<{ id: string; input: string | null }>(`
  select id, input from evenkeel.jobs where id = any($1::text::uuid[])
`);

/** Gives the assignments the inputs that did not come with their jobs. The plan does not depend on them. */
export async function fillInputs(tx: Session, assignments: readonly Assignment[]): Promise<void> {
  if (assignments.length === 0) return;
  const rows = await tx.query(inputsById, [arrayOf(assignments, (job) => job.jobId)]);
  const inputs = new Map(rows.map(({ id, input }) => [id, input]));
  for (const job of assignments) job.input = inputs.get(job.jobId) ?? undefined;
}
