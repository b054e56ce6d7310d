export {
  type AttemptError,
  type BulkOptions,
  type BulkResult,
  type Duration,
  defineJob,
  type ErrorCode,
  EvenkeelError,
  type EventOptions,
  type JobDefinition,
  type JobEvent,
  type JobFilter,
  type JobOptions,
  type JobState,
  type JobStatus,
  type ProcessStatus,
  type Queue,
  type Reason,
  type Schedule,
  type SinkStatus,
  type SubmitResult,
  type Tenant,
  type Tier,
  type Tracing,
  type Transaction,
} from "@evenkeel/core";
export type { BatchJob, Client, JobEvents, JobId, ScheduledJob, SubmitOptions } from "./client.js";
export { createClient } from "./create-client.js";
export type { ClientOptions } from "./route.js";
