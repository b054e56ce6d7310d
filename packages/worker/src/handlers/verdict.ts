import type { JobVerdict } from "./job.js";

// A registered symbol, because a module of handlers may have its own copy of this package.
const mark = Symbol.for("evenkeel.verdict");

/** Tells a verdict from a handler's own value, in what a middleware's `next` resolves with. */
export function isJobVerdict(value: unknown): value is JobVerdict {
  return typeof value === "object" && value !== null && mark in value;
}

export function asVerdict(outcome: { type: string }): JobVerdict {
  return Object.defineProperty(outcome, mark, { value: true }) as JobVerdict;
}
