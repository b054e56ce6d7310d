import { type AttemptRef, limits, type NewStep } from "@evenkeel/core";
import { gather, later } from "@evenkeel/core/internal";
import { isOutage } from "@evenkeel/core/kit";
import { arrayOf, type InColumns, rowsOf } from "../database/arrays.js";
import { type Database, writingCall } from "../database/database.js";
import { only, write } from "../database/indexed.js";
import type { AnswerRow } from "./step-row.js";

export type Leased = AttemptRef & { workerId: string };

interface Put {
  attempt: Leased;
  step: Exclude<NewStep, { kind: "spawn" }>;
}

const batchBytes = 1024 * 1024;

const putSteps = writingCall<InColumns<AnswerRow>>(`
  select json_agg(answer) as answer, json_agg((step).kind) as kind, json_agg((step).name) as name,
    json_agg((step).part) as part, json_agg((step).value) as value, json_agg((step).attempt) as attempt,
    json_agg((step).created_at) as created_at, json_agg((step).finished_at) as finished_at, json_agg((step).until) as until
  from unnest(
    $1::text::uuid[], $2::text::integer[], $3::text::text[], $4::text::text[], $5::text::text[], $6::text::text[],
    $7::text::text[], $8::text::float8[], $9::text::float8[], $10::text::boolean[]
  ) u (job, attempt, worker, kind, name, part, value, delay, until, fail_fast)
  cross join lateral evenkeel.put_step(
    job, attempt, worker, kind, name, part, value, delay, until, fail_fast, (select evenkeel.now_ms()),
    ${limits.steps}, ${limits.jobStepBytes}
  )`);

/** Steps that come together share a statement and its commit. */
export function gatherPuts(database: Database): (put: Put) => Promise<AnswerRow> {
  async function send(puts: Put[]): Promise<(AnswerRow | typeof later)[]> {
    let bytes = 0;
    const fitting = puts.filter((put) => {
      const fits = bytes < batchBytes;
      bytes += textOf(put)?.length ?? 0;
      return fits;
    });
    // Two batches may lock the same jobs, so both go in one order.
    const sorted = fitting.sort((a, b) =>
      a.attempt.jobId < b.attempt.jobId ? -1 : +(a.attempt.jobId > b.attempt.jobId),
    );
    const columns = await write(database, putSteps, [
      arrayOf(sorted, ({ attempt }) => attempt.jobId),
      arrayOf(sorted, ({ attempt }) => attempt.attempt),
      arrayOf(sorted, ({ attempt }) => attempt.workerId),
      arrayOf(sorted, ({ step }) => step.kind),
      arrayOf(sorted, ({ step }) => step.name),
      arrayOf(sorted, ({ step }) => (step.kind === "waitFor" && step.part) || ""),
      arrayOf(sorted, textOf),
      arrayOf(sorted, delayOf),
      arrayOf(sorted, ({ step }) => (step.kind === "sleep" ? step.untilMs : undefined)),
      arrayOf(sorted, ({ step }) => step.kind === "join" && step.failFast === true),
    ]);
    const answers = new Map(rowsOf(only(columns)).map((row, index) => [sorted[index], row]));
    return puts.map((put) => answers.get(put) ?? later);
  }
  return gather({ send, most: 200, isEveryones: isOutage });
}

function textOf({ step }: Put): string | undefined {
  return step.kind === "step" ? step.value : undefined;
}

function delayOf({ step }: Put): number | undefined {
  if (step.kind === "waitFor") return step.timeoutMs;
  return step.kind === "sleep" && step.untilMs === undefined ? step.delayMs : undefined;
}
