import { EvenkeelError, type Outcome } from "@evenkeel/core";
import { hasCode, show } from "@evenkeel/core/kit";

type NoRetry = NonNullable<Extract<Outcome, { type: "failed" }>["noRetry"]>;

/** Errors that every later attempt would meet too. A handler may catch one, and otherwise its job fails at once. */
const finalErrors = new WeakMap<object, NoRetry>();

export function asFinal(error: EvenkeelError, reason: NoRetry = "invalid_step"): EvenkeelError {
  finalErrors.set(error, reason);
  return error;
}

/** Looks through the causes too, since handlers and middleware wrap errors. */
export function noRetryOf(thrown: unknown): NoRetry | undefined {
  try {
    for (let error = thrown, depth = 0; error instanceof Error && depth < 10; error = error.cause, depth++) {
      if (finalErrors.has(error)) return finalErrors.get(error);
    }
  } catch {
    // A getter or a proxy threw in its turn.
  }
  return undefined;
}

/** How errors name a call: `job.step("list")`. */
export const labelOf = (method: string, name: unknown) => `job.${method}(${show(name)})`;

/** The same error, saying which call it is about. One that refuses the call's arguments is final. */
export function about(label: string, error: unknown): unknown {
  if (!(error instanceof EvenkeelError)) return error;
  const named = new EvenkeelError(error.code, `${label}: ${error.message}`, { field: error.field });
  return hasCode(error, "invalid_input", "too_large", "conflict") ? asFinal(named) : named;
}

export function checked<Value>(label: string, check: () => Value): Value {
  try {
    return check();
  } catch (error) {
    throw about(label, error);
  }
}
