import type { Assignment } from "../jobs/attempt.js";
import type { TraceContext } from "../jobs/new-job.js";

/** Carries a trace from submit to handler. The client and the worker each take one as `tracing`. */
export interface Tracing {
  /** The caller's current context, as propagation headers. */
  inject(): TraceContext | undefined;
  /** Runs a handler inside the context that its job was submitted in. */
  run<T>(job: Assignment, handler: () => Promise<T>): Promise<T>;
}
