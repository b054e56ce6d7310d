export {
  type Assignment,
  type ChildCounts,
  type Duration,
  defineJob,
  type ErrorCode,
  EvenkeelError,
  type FailedJob,
  type Governor,
  type JobDefinition,
  type Logger,
  type Outcome,
  openTelemetry,
  type Size,
  type TlsOptions,
  type Tracing,
} from "@evenkeel/core";
export type { StuckJob } from "./attempts/attempts.js";
export { createWorker, type Worker } from "./create-worker.js";
export { type Handler, handle } from "./handlers/handle.js";
export type { Job, JobVerdict } from "./handlers/job.js";
export type { Middleware } from "./handlers/middleware.js";
export { type RunHandlerOptions, runHandler } from "./handlers/run-handler.js";
export type { StopCode, StopReason } from "./handlers/stop-reason.js";
export { isJobVerdict } from "./handlers/verdict.js";
export type { MemoryAmount } from "./isolation/memory.js";
export type { WorkerOptions } from "./options.js";
export type { ChildJob, ChildOptions } from "./steps/job-steps.js";
