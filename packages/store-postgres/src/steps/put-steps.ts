import { limits } from "@evenkeel/core";
import { arrayOf, type InColumns, rowsOf } from "../database/arrays.js";
import { type Database, writingCall } from "../database/database.js";
import { only, write } from "../database/indexed.js";
import type { Put } from "./batches.js";
import type { AnswerRow } from "./step-row.js";

export type StepPut = Put<"step" | "sleep" | "waitFor" | "join">;

const putEach = writingCall<InColumns<AnswerRow>>(`
  select json_agg(answer) as answer, json_agg((step).kind) as kind, json_agg((step).name) as name,
    json_agg((step).part) as part, json_agg((step).value) as value, json_agg((step).attempt) as attempt,
    json_agg((step).created_at) as created_at, json_agg((step).finished_at) as finished_at, json_agg((step).until) as until
  from unnest(
    $1::text::uuid[], $2::text::integer[], $3::text::text[], $4::text::text[], $5::text::text[], $6::text::text[],
    $7::text::text[], $8::text::float8[], $9::text::float8[], $10::text::boolean[], $11::text::boolean[]
  ) u (job, attempt, worker, kind, name, part, value, delay, until, fail_fast, is_behind)
  cross join lateral evenkeel.put_step(
    job, attempt, worker, kind, name, part, value, delay, until, fail_fast, is_behind, (select evenkeel.now_ms()),
    ${limits.steps}, ${limits.jobStepBytes}
  )`);

/** Stores each step, or finishes it if its wait is over. They must be in the order of their jobs. */
export async function putSteps(database: Database, puts: readonly StepPut[]): Promise<AnswerRow[]> {
  const columns = await write(database, putEach, [
    arrayOf(puts, ({ attempt }) => attempt.jobId),
    arrayOf(puts, ({ attempt }) => attempt.attempt),
    arrayOf(puts, ({ attempt }) => attempt.workerId),
    arrayOf(puts, ({ step }) => step.kind),
    arrayOf(puts, ({ step }) => step.name),
    arrayOf(puts, ({ step }) => (step.kind === "waitFor" && step.part) || ""),
    arrayOf(puts, ({ step }) => (step.kind === "step" ? step.value : undefined)),
    arrayOf(puts, delayOf),
    arrayOf(puts, ({ step }) => (step.kind === "sleep" ? step.untilMs : undefined)),
    arrayOf(puts, ({ step }) => step.kind === "join" && step.failFast === true),
    arrayOf(puts, ({ step }) => step.kind === "waitFor" && step.isBehind === true),
  ]);
  return rowsOf(only(columns));
}

function delayOf({ step }: StepPut): number | undefined {
  if (step.kind === "waitFor") return step.timeoutMs;
  return step.kind === "sleep" && step.untilMs === undefined ? step.delayMs : undefined;
}
