import { limits } from "@evenkeel/core";
import { jobStates, sizes } from "@evenkeel/core/kit";
import { z } from "zod";

export const Name = z.string().min(1).max(limits.nameBytes).describe("At most 255 bytes of UTF-8.");
export const Instant = z.string().meta({ format: "date-time", description: "RFC 3339, with an offset." });
export const Duration = z
  .union([z.number().min(0), z.templateLiteral([z.number(), z.enum(["ms", "s", "m", "h", "d"])])])
  .describe('Milliseconds, or text with a unit such as "30s".');
export const Size = z.enum(sizes);
export const JobState = z.enum(jobStates);

const count = z.int().min(1).max(limits.count);
const weight = z.number().min(limits.minWeight).max(limits.maxWeight);
const scope = z.enum(["tenant", "global"]).optional();

const repeatableOptions = {
  input: z.unknown().describe("Any JSON, up to 1 MiB.").optional(),
  queue: Name.optional(),
  size: Size.optional(),
  priority: z.int32().describe("A lower number runs first, within the tenant.").optional(),
  estCost: Duration.optional(),
  maxAttempts: count.optional(),
  backoff: z.strictObject({ initial: Duration, factor: z.number(), max: Duration }).partial().optional(),
  timeout: Duration.optional(),
  queueingLock: Name.or(
    z.strictObject({
      key: Name,
      onConflict: z.enum(["keep", "replace"]).optional(),
      maxWait: Duration.optional(),
    }),
  ).optional(),
  lock: Name.or(
    z.strictObject({ key: Name, scope, mode: z.enum(["ordered", "mutex"]).optional() }),
  ).optional(),
  concurrency: z
    .strictObject({ key: Name, limit: count, scope, onConflict: z.enum(["block", "discard"]).optional() })
    .optional(),
};

export const JobRequest = z.strictObject({
  name: Name,
  tenant: Name,
  ...repeatableOptions,
  delay: Duration.optional(),
  runAt: Instant.optional(),
  idempotencyKey: Name.optional(),
  trace: z.record(z.string(), z.string()).describe("Propagation headers, such as traceparent.").optional(),
});

export const ScheduleRequest = z.strictObject({
  name: Name,
  cron: z.string().describe("Five fields, or six with seconds first."),
  timeZone: z.string().describe("An IANA name. Default: UTC.").optional(),
  missed: z.enum(["once", "skip"]).optional(),
  overlap: z.enum(["allow", "skip"]).optional(),
  ...repeatableOptions,
});

export const JobFilter = z
  .strictObject({
    tenant: Name,
    name: Name,
    queue: Name,
    state: JobState.or(z.array(JobState)),
    createdAfter: Instant,
    createdBefore: Instant,
    finishedAfter: Instant,
    finishedBefore: Instant,
    error: z.string().describe("Text in the name or message of any kept error."),
  })
  .partial();

export const BulkRequest = z
  .strictObject({
    filter: JobFilter,
    dryRun: z.boolean().describe("Counts what would change, and changes nothing."),
    all: z.boolean().describe("Confirms that an empty filter is meant."),
  })
  .partial();

const tenantLimits = {
  cap: count.nullable(),
  rate: z.strictObject({ limit: count, per: Duration }).nullable(),
  maxBacklog: count.nullable(),
  usageAllowance: Duration.nullable(),
};

export const TenantSettings = z
  .strictObject({ tier: Name, multiplier: weight, paused: z.boolean(), ...tenantLimits })
  .partial();

export const TierSettings = z.strictObject({ weight, ...tenantLimits }).partial();

export const page = {
  after: z.string().describe("The `next` of the page before.").optional(),
  limit: z.int().min(1).max(limits.pageSize).optional(),
};
