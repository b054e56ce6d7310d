import { limits, type NewStep, type Size, type StepAnswer } from "@evenkeel/core";
import { aboutStep, stepError } from "@evenkeel/core/internal";
import { arrayOf, listOf } from "../database/arrays.js";
import { type Database, statement, writingCall } from "../database/database.js";
import { only, read, write } from "../database/indexed.js";
import type { Leased } from "./batches.js";
import { childRules } from "./child-rules.js";
import { type AnswerRow, answerOf } from "./step-row.js";

const readParent = statement<{ tenant: string; queue: string; size: Size; rules: string | null }>(
  "select tenant, queue, size, rules from evenkeel.jobs where id = $1::text::uuid",
);

const spawnPart = writingCall<(AnswerRow | { answer: "never_fits" }) & { max_backlog: number | null }>(`
  select answer, max_backlog, (step).kind, (step).name, (step).part, (step).value, (step).attempt, (step).created_at,
    (step).finished_at, (step).until
  from evenkeel.spawn(
    $1::text::uuid, $2::integer, $3::text, $4::text, $5::text, $6::text, ${limits.steps}, ${limits.groupChildren},
    $7::text::text[], $8::text::text[], $9::text::text[], $10::text::integer[], $11::text::integer[], $12::text::float8[],
    $13::text::float8[], $14::text::float8[], $15::text::text[], $16::text::integer[], $17::text::text[]
  )`);

/** Commits one part of a group together with its step, so that it exists once or not at all. */
export async function spawn(
  database: Database,
  { jobId, attempt, workerId }: Leased,
  step: NewStep & { kind: "spawn" },
): Promise<StepAnswer> {
  const [found] = await read(database, readParent, [jobId]);
  if (!found) return { type: "stale" };
  const parent = { ...found, id: jobId, rules: found.rules === null ? null : JSON.parse(found.rules) };
  const { children } = step;
  const rules = aboutStep(step, () => childRules(parent, step.name, children));
  const row = only(
    await write(database, spawnPart, [
      jobId,
      attempt,
      workerId,
      parent.tenant,
      step.name,
      step.part ?? "",
      arrayOf(children, (child) => child.name),
      arrayOf(children, (child) => child.queue),
      arrayOf(children, (child) => child.size),
      arrayOf(children, (child) => child.priority),
      arrayOf(children, (child) => child.maxAttempts),
      arrayOf(children, (child) => child.timeoutMs),
      arrayOf(children, (child) => child.delayMs),
      arrayOf(children, (child) => child.runAtMs),
      listOf(rules.texts),
      listOf(rules.numbers),
      arrayOf(children, (child) => child.input),
    ]),
  );
  if (row.answer !== "never_fits") return answerOf(step, row);
  const fault = `its ${children.length} children would never fit under the tenant's maxBacklog of ${row.max_backlog}. Split it into smaller parts.`;
  throw stepError(step, "too_large", fault, "children");
}
