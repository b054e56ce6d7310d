export type { Duration } from "./checks/duration.js";
export { defineJob, type JobDefaults, type JobDefinition } from "./definitions/define-job.js";
export type { StandardSchema } from "./definitions/schema.js";
export { type ErrorCode, EvenkeelError } from "./errors.js";
export type { Assignment, AttemptRef, AttemptUsage, JobKeys, Outcome, SpentUnits } from "./jobs/attempt.js";
export type { AttemptEnd, JobEvent } from "./jobs/event.js";
export type { BulkOptions, BulkResult, JobFilter, JobPage, JobQuery, Page } from "./jobs/filter.js";
export type { JobLog, LogChunk, LogLevel, LogLine, NewLogLine } from "./jobs/log.js";
export type { Backoff, JobRules, NewJob, RateLimit, SubmitResult, TraceContext } from "./jobs/new-job.js";
export type {
  ConcurrencyOptions,
  FailedJob,
  FailureJobOptions,
  JobOptions,
  KeyScope,
  LockOptions,
  QueueingLockOptions,
  RateLimitOptions,
} from "./jobs/options.js";
export type { NewSchedule, Schedule, ScheduleJobOptions, ScheduleTiming } from "./jobs/schedule.js";
export type {
  AttemptError,
  ChildCounts,
  ErrorKind,
  JobOutlook,
  JobState,
  JobStatus,
  Reason,
  ReasonCode,
  Size,
} from "./jobs/status.js";
export type { JobStep, NewChild, NewStep, StepKind, StoredStep, Wait } from "./jobs/steps.js";
export { limits } from "./limits.js";
export type { Logger } from "./logger.js";
export type { Grant, Role, TlsOptions, TokenGrant } from "./ports/access.js";
export type { GiveWayMode, GiveWayRequest, GiveWayStore, Offer, WorkerOffers } from "./ports/giving-way.js";
export type { Consumer, Governor, Reservation } from "./ports/governor.js";
export type {
  Finding,
  InsightStore,
  LaneShares,
  LaneStatus,
  RepairStore,
  ShareStatus,
} from "./ports/insight.js";
export type { JobType, JobTypeStore } from "./ports/job-types.js";
export type { KeyKind, KeyPart, KeyQuery, KeyRef, KeyStatus, KeyStore } from "./ports/keys.js";
export type { Leader, LeaderStore } from "./ports/leaders.js";
export type { LogStore } from "./ports/logs.js";
export type {
  Credit,
  Meter,
  OnDemandLane,
  QueueTurn,
  Report,
  Resume,
  RoundRequest,
  RoundResult,
  RoundStore,
  Verdict,
} from "./ports/rounds.js";
export type {
  EventOptions,
  EventStream,
  JobRequest,
  KeyFilter,
  KeyOptions,
  KeySettings,
  ScheduleRequest,
  Service,
} from "./ports/service.js";
export type { Sink, SinkSpan } from "./ports/sink.js";
export type { NewNotification, StepAnswer, StepStore } from "./ports/steps.js";
export type {
  JobChangeStore,
  JobReadStore,
  OnceStore,
  OutboxStore,
  ProcessIdentity,
  ProcessStatus,
  ProcessStore,
  QueueStore,
  RetentionMs,
  ScheduleStore,
  SinkPosition,
  SinkStatus,
  SinkStore,
  Store,
  StorePage,
  SubmitStore,
  TenantStore,
  TierStore,
  Transaction,
  UpkeepStore,
} from "./ports/store.js";
export type { Tracing } from "./ports/tracing.js";
export type {
  ConsumeOptions,
  Message,
  MessageConsumer,
  MessageHandler,
  PublishOptions,
  Transport,
} from "./ports/transport.js";
export type {
  StoreHistoryQuery,
  StorePoint,
  StoreUsageQuery,
  StoreUsageRow,
  UsageStore,
} from "./ports/usage.js";
export type { WakeTopic, Wakeups } from "./ports/wakeups.js";
export type {
  DownFrame,
  DownMessage,
  Hello,
  StreamEnd,
  UpFrame,
  UpMessage,
  WorkerEndpoint,
} from "./ports/worker-link.js";
export type { Queue, Tenant, TenantLimits, TenantSettings, Tier, TierSettings } from "./tenants/tenant.js";
export { openTelemetry } from "./tracing/open-telemetry.js";
export type { History, HistoryPoint, HistoryQuery, Hold } from "./usage/history.js";
export type { UsageField, UsagePage, UsagePeriod, UsageQuery, UsageRow, UsageTotals } from "./usage/usage.js";
