import { limits, type NewStep, type StepAnswer, type StepKind, type StoredStep } from "@evenkeel/core";
import { stepError } from "@evenkeel/core/internal";

export interface StepRow {
  kind: StepKind;
  name: string;
  /** Empty for none. */
  part: string;
  value: string | null;
  attempt: number;
  created_at: number;
  finished_at: number | null;
  until: number | null;
}

export function storedStep(row: StepRow): StoredStep {
  const { kind, name, attempt } = row;
  const step: StoredStep = {
    kind,
    name,
    attempt,
    createdAtMs: row.created_at,
    finishedAtMs: row.finished_at,
  };
  if (row.part !== "") step.part = row.part;
  if (row.value !== null) step.value = row.value;
  if (row.until !== null) step.untilMs = row.until;
  return step;
}

const refusals = {
  too_many_steps: ["too_large", `a job has at most ${limits.steps} steps. Move some into children.`],
  too_many_bytes: [
    "too_large",
    `the values of a job's steps are at most ${limits.jobStepBytes} bytes together.`,
  ],
  too_many_children: ["too_large", `a group has at most ${limits.groupChildren} children.`],
  joined: ["conflict", "its group has been joined, and takes no more children. Use another name."],
  tenant_deleted: ["conflict", "the job's tenant has been deleted."],
} as const;

/** What `evenkeel.put_step` and `evenkeel.spawn` answer. The step's columns are null when nothing is stored. */
export interface AnswerRow extends StepRow {
  answer: "finished" | "waiting" | "stale" | "cancelled" | keyof typeof refusals;
}

/** Throws for a refusal. */
export function answerOf(step: NewStep, row: AnswerRow): StepAnswer {
  const { answer } = row;
  if (answer === "stale" || answer === "cancelled") return { type: answer };
  if (answer === "finished") return { type: "finished", step: storedStep(row) };
  if (answer !== "waiting") throw stepError(step, refusals[answer][0], refusals[answer][1]);
  const { kind, name } = step;
  if (kind === "step") throw new Error("A value has nothing to wait for.");
  if (kind === "spawn") return { type: "waiting", wait: { kind, name, count: step.children.length } };
  if (kind === "join")
    return { type: "waiting", wait: { kind, name, ...(step.failFast && { failFast: true }) } };
  return { type: "waiting", wait: { kind, name, ...(row.until !== null && { untilMs: row.until }) } };
}
