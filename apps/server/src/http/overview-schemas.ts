import { processHealths, skipCauses } from "@evenkeel/core/internal";
import { z } from "zod";
import { History, Lane, next, Process, Schedule, Share, Tenant } from "./reply-schemas.js";
import { Instant, JobState, Size } from "./request-schemas.js";
import { ms } from "./setting-schemas.js";

const text = z.string();
const lane = { queue: text, size: Size };

export const Caller = z.object({
  role: z.enum(["admin", "client"]),
  tenants: z.array(text).describe("The tenants that the token is bound to.").nullable(),
  now: Instant.describe("The database's clock. Null when it did not answer at once.").nullable(),
});

export const LaneHealth = Lane.extend({
  oldest: z.object({ jobId: text, tenant: text, waitMs: ms }).nullable(),
  sinceStartMs: ms.nullable(),
  workersRun: z.array(z.object({ ...lane, running: z.int() })),
  unhandled: z.array(z.object({ name: text, jobs: z.int() })),
});

const ShareStanding = Share.omit({ servedMs: true, waitMs: true }).extend({
  ...lane,
  cap: z.int().nullable(),
  hasRate: z.boolean(),
  hasTotalCap: z.boolean(),
  oldestWaitMs: ms.nullable(),
});

export const LaneReport = z.object({
  totalWeight: z.number(),
  activeTenants: z.int(),
  shares: z.array(
    z.object({ tenant: text, now: ShareStanding.nullable(), total: History.shape.totals.element.nullable() }),
  ),
  lane: History,
  leaders: History,
});

export const TenantStanding = Tenant.extend({ shares: z.array(ShareStanding) });

export const TenantMatches = z.object({ tenants: z.array(Tenant), total: z.int() });

export const RecentFailures = z.object({
  types: z.array(
    z.object({
      name: text,
      failed: z.int(),
      tenants: z.int(),
      lastJobId: text,
      lastAt: Instant,
      lastCause: text,
    }),
  ),
  isPartial: z.boolean().describe("Only the latest 10,000 were counted."),
});

const ProcessHealth = Process.extend({
  health: z.enum(processHealths),
  jobs: z.array(z.object({ id: text, name: text, tenant: text, state: JobState })),
});

export const ProcessOverview = z.object({
  workers: z.array(ProcessHealth),
  dispatchers: z.array(ProcessHealth),
  totals: z.object({ live: z.int(), silent: z.int(), gone: z.int(), slots: z.int(), running: z.int() }),
});

export const ScheduleOutcomes = z.object({
  schedules: z.array(
    Schedule.extend({
      lastJobState: JobState.nullable(),
      lastSkip: z.object({ at: Instant, cause: z.enum(skipCauses) }).nullable(),
    }),
  ),
  next,
});
