import { type AttemptRef, limits, type NewStep, type StepStore, type UpMessage } from "@evenkeel/core";
import {
  checkChildren,
  completeRequests,
  refuseUnsupported,
  type StepCall,
  type StepRefusal,
  type StepReplies,
  type StepRequest,
  stepKinds,
} from "@evenkeel/core/internal";
import { checkChoice, checkName, invalid } from "@evenkeel/core/kit";
import type { Settings } from "../settings.js";

export type CallPiece = Extract<UpMessage, { type: "step" }>;

export type Reply = StepReplies["put" | "read"] | { jobs: unknown[]; next: string | null } | StepRefusal;

/** What is inside a step is left for the store to check. */
export function readCall(text: string): StepCall {
  let call: StepCall | null;
  try {
    call = JSON.parse(text);
  } catch {
    call = null;
  }
  if (typeof call !== "object" || call === null) throw invalid("The step call", "a JSON object", call);
  checkChoice(call.type, "type", ["put", "read", "results"]);
  if (call.type === "put") checkChoice(call.step?.kind, "step.kind", stepKinds);
  else if (call.after !== undefined) checkName(call.after, "after");
  if (call.type === "results") checkName(call.group, "group");
  return call;
}

export async function answerCall(
  settings: Pick<Settings, "store" | "definitions">,
  steps: StepStore,
  attempt: AttemptRef & { workerId: string },
  call: StepCall,
): Promise<Reply> {
  if (call.type !== "put") {
    const page = { after: call.after, limit: limits.pageSize };
    if (call.type === "results") return steps.results(attempt.jobId, call.group, page);
    return (await steps.read(attempt.jobId, page)) ?? stale;
  }
  const answer = await steps.put(
    attempt,
    call.step.kind === "spawn" ? await spawnOf(settings, call.step) : call.step,
  );
  if (answer.type === "finished") return { step: answer.step };
  if (answer.type === "waiting") return { wait: answer.wait };
  return answer.type === "stale"
    ? stale
    : { error: { code: "cancelled", message: "The job was cancelled." } };
}

const stale: StepRefusal = {
  error: { code: "stale", message: "The attempt is not this worker's any more." },
};

async function spawnOf(
  { store, definitions }: Pick<Settings, "store" | "definitions">,
  step: Extract<StepRequest, { kind: "spawn" }>,
): Promise<NewStep> {
  const children = checkChildren(
    definitions.size > 0 ? await completeRequests(definitions, step.children) : step.children,
  );
  refuseUnsupported(store, children);
  return { ...step, children };
}
