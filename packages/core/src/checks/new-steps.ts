import { EvenkeelError } from "../errors.js";
import type { JobRules, Parentage } from "../jobs/new-job.js";
import { type NewChild, type NewStep, stepKinds, type Wait } from "../jobs/steps.js";
import { limits } from "../limits.js";
import { checkJsonText } from "./json-text.js";
import { checkChoice, checkInteger, checkName, checkNumber, invalid, show } from "./values.js";

type Named = Pick<NewStep, "kind" | "name"> & { part?: string };

/** An error that names the step at fault. */
export function stepError(step: Named, code: EvenkeelError["code"], fault: string, field = "name") {
  const part = step.kind === "spawn" && step.part !== undefined ? `, part ${show(step.part)},` : "";
  return new EvenkeelError(code, `The ${step.kind} ${show(step.name)}${part} was refused: ${fault}`, {
    field,
  });
}

/** Runs checks whose errors do not say which step they are about. */
export function aboutStep<T>(step: Named, check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw error instanceof EvenkeelError ? stepError(step, error.code, error.message, error.field) : error;
  }
}

/** The last instant that RFC 3339 can write. */
const latestMs = 253_402_300_799_999;

/** Workers may be written in any language, so a store trusts nothing in a step. */
export function checkStep(step: NewStep): void {
  checkChoice(step.kind, "kind", stepKinds);
  aboutStep(step, () => {
    checkName(step.name, "name");
    if ("part" in step && step.part !== undefined) checkName(step.part, "part");
    if (step.kind === "step" && step.value !== undefined)
      checkJsonText(step.value, "value", limits.stepBytes);
    if (step.kind === "waitFor") checkNumber(step.timeoutMs ?? 0, "timeout", 0, limits.durationMs);
    if (step.kind === "spawn") checkPart(step.children);
    if (step.kind !== "sleep") return;
    if (step.untilMs === undefined) checkNumber(step.delayMs, "duration", 0, limits.durationMs);
    else checkNumber(step.untilMs, "until", -latestMs, latestMs);
  });
}

function checkPart(children: readonly NewChild[]): void {
  const bytes = children.reduce((sum, { input }) => sum + (input ? Buffer.byteLength(input) : 0), 0);
  if (children.length > limits.batchJobs || bytes > limits.batchBytes) {
    const message = `a part holds at most ${limits.batchJobs} children and ${limits.batchBytes} bytes of input, but it has ${children.length} and ${bytes}. Split it into parts.`;
    throw new EvenkeelError("too_large", message, { field: "children" });
  }
  for (const field of ["idempotencyKey", "queueingLock"] as const) {
    const keyed = children.find((child) => child[field] !== undefined);
    if (!keyed) continue;
    const message = `the child ${show(keyed.name)} has ${field} set, and its twin might belong to another parent. Set it to null in the spawn.`;
    throw new EvenkeelError("invalid_input", message, { field });
  }
}

/** A wait that nothing could end would leave its job waiting for ever. */
export function checkWaits(waits: readonly Wait[]): readonly Wait[] {
  checkInteger(waits.length, "The number of waits", 1, limits.steps);
  for (const { kind, name, untilMs, count } of waits) {
    checkChoice(kind, "A wait's kind", ["sleep", "waitFor", "spawn", "join"]);
    checkName(name, "A wait's name");
    if (kind === "sleep" || untilMs !== undefined) checkNumber(untilMs, "A wait's end", -latestMs, latestMs);
    if (kind === "spawn") checkInteger(count, "A wait's count", 1, limits.batchJobs);
  }
  return waits;
}

/** What a child needs to know of its parent. */
export interface Parent extends Pick<NewChild, "queue" | "size"> {
  id: string;
  rules: JobRules | null;
}

/** Where a group's children stand in their tree: those in their parent's lane, and all others. */
export function parentagesIn(parent: Parent, group: string): [inLane: Parentage, elsewhere: Parentage] {
  const { depth = 0, lead = 0 } = parent.rules?.parent ?? {};
  if (depth >= limits.treeLevels) {
    const message = `a tree has at most ${limits.treeLevels} levels of children.`;
    throw new EvenkeelError("too_large", message, { field: "children" });
  }
  const below = { id: parent.id, group, depth: depth + 1 };
  return [
    { ...below, lead: lead + 1 },
    { ...below, lead: 0 },
  ];
}

/** The child with its parent's tags before its own. */
export function withTagsOf(parent: Parent, child: NewChild): NewChild {
  const inherited = parent.rules?.tags;
  if (!inherited) return child;
  const tags = [...new Set([...inherited, ...(child.tags ?? [])])];
  if (tags.length > limits.tags)
    throw invalid("tags", `at most ${limits.tags} together with the parent's`, tags.length);
  return { ...child, tags };
}
