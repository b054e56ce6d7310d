import { inspect, types } from "node:util";
import { limits, type Outcome } from "@evenkeel/core";

export type Failure = Extract<Outcome, { type: "failed" }>;

/** A readable, bounded failure from anything that can be thrown. */
export function failureOf(thrown: unknown): Failure {
  try {
    if (!isError(thrown)) return failure("NonError", describe(thrown));
    const stack = clean(stackOf(thrown), limits.errorStackBytes);
    return { ...failure(String(thrown.name), messageOf(thrown)), stack };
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

/** Text that PostgreSQL and protobuf both accept, cut to `maxBytes`. */
export function clean(text: string, maxBytes: number): string {
  // Encoding replaces lone surrogates.
  const bytes = Buffer.from(text.slice(0, maxBytes + 1).replaceAll("\0", "\\0"));
  if (bytes.length <= maxBytes) return bytes.toString();
  return `${bytes.toString("utf8", 0, maxBytes - 3).replace(/\uFFFD$/, "")}…`;
}

const isError = (value: unknown): value is Error => value instanceof Error || types.isNativeError(value);

function messageOf(error: Error): string {
  const first: unknown = error instanceof AggregateError ? error.errors[0] : undefined;
  return String(error.message || (isError(first) && first.message) || `${error.name} with no message.`);
}

function stackOf(error: Error): string {
  const stacks: string[] = [];
  for (let link: unknown = error; isError(link) && stacks.length < 4; link = link.cause) {
    stacks.push(String(link.stack ?? link));
  }
  return stacks.join("\nCaused by: ");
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
