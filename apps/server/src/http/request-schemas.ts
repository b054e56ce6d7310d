import { limits } from "@evenkeel/core";
import {
  jobOptionTable,
  scheduleOptionTable,
  tenantSettingTable,
  tierSettingTable,
} from "@evenkeel/core/internal";
import { jobStates } from "@evenkeel/core/kit";
import { z } from "zod";
import { Instant, Name, requestFields } from "./setting-schemas.js";

export { Duration, Instant, Name, Size } from "./setting-schemas.js";

export const JobState = z.enum(jobStates);

const input = z.unknown().describe("Any JSON, up to 1 MiB.").optional();

export const JobRequest = z.strictObject({
  name: Name,
  tenant: Name,
  input,
  ...requestFields(jobOptionTable),
  trace: z.record(z.string(), z.string()).describe("Propagation headers, such as traceparent.").optional(),
});

export const ScheduleRequest = z.strictObject({
  name: Name,
  cron: z.string().describe("Five fields, or six with seconds first."),
  timeZone: z.string().describe("An IANA name. Default: UTC.").optional(),
  missed: z.enum(["once", "skip"]).optional(),
  overlap: z.enum(["allow", "skip"]).optional(),
  input,
  ...requestFields(scheduleOptionTable),
});

export const JobFilter = z
  .strictObject({
    tenant: Name,
    name: Name,
    queue: Name,
    state: JobState.or(z.array(JobState)),
    tag: Name,
    parent: Name.describe("The id of the job that spawned it."),
    worker: Name.describe("The id of the worker that runs the job now."),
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

export const TenantSettings = z.strictObject(requestFields(tenantSettingTable));

export const TierSettings = z.strictObject(requestFields(tierSettingTable));

export const page = {
  after: z.string().describe("The `next` of the page before.").optional(),
  limit: z.int().min(1).max(limits.pageSize).optional(),
};
