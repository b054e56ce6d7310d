import {
  holds,
  logLevels,
  stepKinds,
  tenantLimitTable,
  tenantSettingTable,
  tierSettingTable,
} from "@evenkeel/core/internal";
import { errorCodes, errorKinds } from "@evenkeel/core/kit";
import { z } from "zod";
import { Instant, JobState, ScheduleRequest, Size } from "./request-schemas.js";
import { ms, replyFields } from "./setting-schemas.js";

const text = z.string();
const backlog = { scheduled: z.int(), ready: z.int(), blocked: z.int(), running: z.int() };

export const next = text.nullable().describe("Pass it as `after`. Only null is the end.");

export const Problem = z.object({
  title: text,
  status: z.int(),
  code: z.enum([...errorCodes, "internal"]),
  detail: text,
  field: text.optional(),
});

export const SubmitResult = z.object({ id: text, outcome: z.enum(["created", "duplicate", "replaced"]) });

export const BulkResult = z.object({ count: z.int(), dryRun: z.boolean() });

export const Reason = z
  .object({
    code: text,
    message: text,
    jobId: text.optional(),
    key: text.optional(),
    until: Instant.optional(),
  })
  .describe("Why a job waits, or why it ended. The codes are an open set.");

export const AttemptError = z.object({
  attempt: z.int(),
  at: Instant,
  kind: z.enum(errorKinds),
  name: text,
  message: text,
  stack: text.optional(),
  workerId: text,
});

const job = {
  name: text,
  tenant: text,
  queue: text,
  size: Size,
  state: JobState,
  reason: Reason.nullable(),
  attempt: z.int(),
};

export const JobStatus = z.object({
  id: text,
  ...job,
  priority: z.int(),
  tags: z.array(text),
  parentId: text.nullable().describe("The job that spawned it."),
  children: z
    .object({ total: z.int(), succeeded: z.int(), failed: z.int(), cancelled: z.int() })
    .nullable()
    .describe("Over all its groups. Null until it has spawned a child."),
  ahead: z
    .int()
    .nullable()
    .describe("How many of its own tenant's ready jobs come before it. Only `GET /v1/jobs/{id}` gives it."),
  estimatedStartAt: Instant.nullable().describe(
    "When it is likely to start. Only `GET /v1/jobs/{id}` gives it.",
  ),
  workerId: text.nullable().describe("The worker that runs it now."),
  failures: z.int(),
  maxAttempts: z.int(),
  input: z.unknown().optional(),
  output: z.unknown(),
  errors: z.array(AttemptError),
  progress: z.unknown(),
  createdAt: Instant,
  runAt: Instant,
  startedAt: Instant.nullable(),
  finishedAt: Instant.nullable(),
  costMs: ms,
  cpuMs: ms,
});

export const JobStep = z.object({
  kind: z.enum(stepKinds),
  name: text,
  part: text.nullable(),
  value: z.unknown(),
  attempt: z.int(),
  createdAt: Instant,
  finishedAt: Instant.nullable().describe("Null for a wait that is not over."),
  until: Instant.nullable().describe("The end of a sleep, or the timeout of a waitFor."),
});

export const JobLog = z.object({
  lines: z.array(
    z.object({
      at: Instant,
      level: z.enum(logLevels),
      attempt: z.int(),
      message: text,
      fields: z.record(text, z.unknown()),
    }),
  ),
  dropped: z.int().describe("How many of the job's lines are not kept."),
  cursor: text.describe("Pass it as `after` to get only later lines."),
});

export const JobEvent = z.object({
  id: text,
  seq: z.int(),
  at: Instant,
  jobId: text,
  ...job,
  ended: z.object({ outcome: text, slotMs: ms, cpuMs: ms.nullable() }).optional(),
  lastGap: z
    .object({ after: text, before: text })
    .describe("After a failover: events with an id between these two were undone.")
    .optional(),
});

export const TenantLimits = z.object(replyFields(tenantLimitTable));

export const Tenant = z.object({
  id: text,
  ...replyFields(tenantSettingTable),
  effective: TenantLimits,
  weight: z.number(),
  running: z.int(),
  backlog: z.int(),
  recentUsageMs: ms,
});

export const Tier = z.object({ name: text, ...replyFields(tierSettingTable), totalCap: z.int().optional() });

export const Queue = z.object({ name: text, paused: z.boolean(), ...backlog });

export const JobType = z.object({ name: text, paused: z.boolean(), running: backlog.running });

export const Schedule = z.object({
  tenant: text,
  key: text,
  ...ScheduleRequest.shape,
  nextRuns: z.array(Instant),
  lastRunAt: Instant.nullable(),
  lastJobId: text.nullable(),
});

export const Key = z.object({
  key: text,
  kind: z.enum(["rate", "concurrency", "lock"]),
  scope: z.enum(["tenant", "global"]),
  tenant: text.nullable(),
  limit: z.int().nullable().describe("The override, or else the limit that its jobs last gave it."),
  per: ms.nullable(),
  overridden: z.boolean(),
  paused: z.boolean(),
  throttledUntil: Instant.nullable(),
  used: z.number().describe("The running jobs that hold it, or the units in a rate limit's window."),
  waiting: z.int(),
  tenants: z
    .array(z.object({ tenant: text, weight: z.number(), used: z.number(), waiting: z.int() }))
    .describe("Up to 100, those with the most use first."),
});

export const Process = z.object({
  id: text,
  kind: z.enum(["dispatcher", "worker"]),
  host: text,
  pid: z.int(),
  size: Size.nullable(),
  queues: z.array(text),
  slots: z.int(),
  startedAt: Instant,
  seenAt: Instant,
  running: z.int(),
  jobs: z.array(text),
});

export const Sink = z.object({
  name: text,
  cursor: text,
  owner: text.nullable(),
  lagEvents: z.int(),
  lagMs: ms,
  lastError: text.nullable(),
});

export const Lane = z.object({
  queue: text,
  size: Size,
  paused: z.boolean(),
  ...backlog,
  runnable: z.int(),
  workers: z.int(),
  slots: z.int(),
});

export const Share = z.object({
  tenant: text,
  tier: text,
  weight: z.number(),
  servedMs: ms,
  ready: z.int(),
  running: z.int(),
  backlog: z.int(),
  waitMs: ms,
  limitedBy: z.enum(["tenant_cap", "tier_cap", "tenant_rate", "tenant_paused"]).nullable(),
});

export const LaneShares = z.object({
  at: Instant,
  servedMs: ms,
  totalWeight: z.number(),
  activeTenants: z.int(),
  shares: z.array(Share),
});

export const Health = z.object({ status: z.literal("ok") });

export const UsageRow = z
  .object({
    ...z
      .object({ hour: text, day: text, month: text, tenant: text, name: text, queue: text, size: Size })
      .partial().shape,
    attempts: z.int(),
    succeeded: z.int(),
    failed: z.int(),
    slotMs: ms,
    cpuMs: ms,
    costMs: ms,
  })
  .describe("It has the fields that `by` names.");

export const UsagePage = z.object({ rows: z.array(UsageRow), next });

export const HistoryPoint = z.object({
  at: Instant,
  stepMs: ms,
  tenant: text.optional(),
  queue: text.optional(),
  size: Size.optional(),
  backlog: z.int(),
  running: z.int(),
  started: z.int(),
  finished: z.int(),
  failed: z.int(),
  slotMs: ms,
  entitledMs: ms,
  waitP50Ms: ms.nullable(),
  waitP95Ms: ms.nullable(),
  heldMs: z.record(z.enum(holds), ms),
  heldBy: z.enum(holds).nullable(),
});

export const History = z.object({
  from: Instant,
  to: Instant,
  stepMs: ms,
  points: z.array(HistoryPoint).describe("A step in which nothing was due or ran has no point."),
  totals: z.array(HistoryPoint).describe("One point over the whole range for each series."),
});
