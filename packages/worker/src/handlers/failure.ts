import { inspect, types } from "node:util";
import { type Assignment, limits, type Outcome } from "@evenkeel/core";
import { reasonsOf } from "@evenkeel/core/internal";
import { formatDuration } from "@evenkeel/core/kit";
import { clean } from "./clean-text.js";
import { stackWithCauses } from "./stack-with-causes.js";

export type Failure = Extract<Outcome, { type: "failed" }>;

/** A readable, bounded failure from anything that can be thrown. */
export function failureOf(thrown: unknown): Failure {
  try {
    const stack = stackWithCauses(thrown);
    if (isError(thrown)) return { ...failure(String(thrown.name), messageOf(thrown)), stack };
    return { ...failure("NonError", describe(thrown)), ...(reasonsOf({ stack }).length > 0 && { stack }) };
  } catch {
    // A getter or a proxy threw in its turn.
    return failure("NonError", "The handler threw a value that cannot be read.");
  }
}

export function failure(name: string, message: string, kind: Failure["kind"] = "error"): Failure {
  return {
    type: "failed",
    kind,
    name: clean(name, limits.nameBytes),
    message: clean(message, limits.errorMessageBytes),
  };
}

export function timedOut({ timeoutMs }: Assignment): Failure {
  return failure("TimeoutError", `The job ran past its timeout of ${formatDuration(timeoutMs)}.`, "timeout");
}

const isError = (value: unknown): value is Error => value instanceof Error || types.isNativeError(value);

function messageOf(error: Error): string {
  const first: unknown = error instanceof AggregateError ? error.errors[0] : undefined;
  return String(error.message || (isError(first) && first.message) || `${error.name} with no message.`);
}

// An object's values stay out, as they may be the job's input or a request with its credentials.
function describe(thrown: unknown): string {
  if (typeof thrown === "string" && thrown !== "") return thrown;
  if (typeof thrown !== "object" || thrown === null) {
    return `The handler threw ${inspect(thrown)}, which is not an Error.`;
  }
  if ("message" in thrown && typeof thrown.message === "string" && thrown.message) return thrown.message;
  return `The handler threw an object that is not an Error. Its keys: ${Object.keys(thrown).join(", ") || "none"}.`;
}
