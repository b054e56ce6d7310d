import { AsyncLocalStorage } from "node:async_hooks";
import { EvenkeelError } from "@evenkeel/core";
import { asFinal } from "./final-errors.js";

// Steps may run side by side, so only the async context can tell that one was called from inside another.
const context = new AsyncLocalStorage<{ attempt: object | undefined; label: string }>();
let running = 0;

export async function withinStep<Value>(
  attempt: object,
  label: string,
  run: () => Value | PromiseLike<Value>,
): Promise<Value> {
  const step = { attempt: attempt as object | undefined, label };
  running += 1;
  try {
    return await context.run(step, run);
  } finally {
    // A pooled connection that the step opened carries this context for as long as it lives.
    step.attempt = undefined;
    // Before Node.js 24, a context slows every promise in the process, those of other jobs too.
    if (--running === 0) context.disable();
  }
}

/** The label of the attempt's step from inside which this is called, if any. */
export function enclosingStep(attempt: object): string | undefined {
  const outer = context.getStore();
  return outer?.attempt === attempt ? outer.label : undefined;
}

export function refuseNesting(attempt: object, label: string): void {
  const outer = enclosingStep(attempt);
  if (outer === undefined) return;
  const message = `${label} is inside ${outer}, which a rerun skips. Move it out.`;
  throw asFinal(new EvenkeelError("invalid_input", message));
}
