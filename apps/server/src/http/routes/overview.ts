import { EvenkeelError, type InsightStore, limits } from "@evenkeel/core";
import { noSuchTenant, type OverviewStore, tenantOrders } from "@evenkeel/core/internal";
import {
  checkChoice,
  checkInteger,
  checkName,
  jobDefaults,
  parseDuration,
  sizes,
  withDeadline,
} from "@evenkeel/core/kit";
import { z } from "zod";
import { reportOnLane } from "../lane-report.js";
import * as Reply from "../overview-schemas.js";
import { Duration, Name, page, Size } from "../request-schemas.js";
import { type Route, route } from "../route.js";

const slice = { offset: z.int().min(0).optional(), limit: page.limit };

const checkSlice = ({ offset = 0, limit = 50 }: { offset?: number; limit?: number }) => ({
  offset: checkInteger(offset, "offset", 0, 1_000_000_000),
  limit: checkInteger(limit, "limit", 1, limits.pageSize),
});

export function overviewOf({ overview }: InsightStore): OverviewStore {
  if (overview) return overview;
  throw new EvenkeelError("invalid_input", "This store does not support the dashboard's overview.");
}

/** What the dashboard reads beyond the service. These do not pass through it, so they obey a bound token themselves. */
export function overviewRoutes(insight: InsightStore): Route[] {
  const overview = () => overviewOf(insight);
  return [
    route({
      id: "getCaller",
      summary: "Get what the token may do, and the time",
      method: "GET",
      path: "/v1/me",
      access: "client",
      replies: [[200, Reply.Caller]],
      async handle({ grant }) {
        // The dashboard tells a silent database from a silent server by this answer, so it must not wait long.
        const now = await withDeadline({ timeoutMs: 2_000 }, async () => overview().now()).catch(() => null);
        return { role: grant?.role, tenants: grant?.tenants ?? null, now };
      },
    }),
    route({
      id: "getLaneHealth",
      summary: "List lanes with their oldest wait and what holds them up",
      method: "GET",
      path: "/v1/overview/lanes",
      access: "admin",
      replies: [[200, z.object({ lanes: z.array(Reply.LaneHealth) })]],
      handle: async () => ({ lanes: await overview().lanes() }),
    }),
    route({
      id: "getLaneReport",
      summary: "Get the shares of one lane as they stand, and over a range",
      method: "GET",
      path: "/v1/overview/shares",
      access: "admin",
      query: z.strictObject({ queue: Name, size: Size, from: z.string(), to: z.string() }).partial(),
      replies: [[200, Reply.LaneReport]],
      handle: ({ service, query: { queue = jobDefaults.queue, size = jobDefaults.size, ...range } }) =>
        reportOnLane(
          service,
          overview(),
          { queue: checkName(queue, "queue"), size: checkChoice(size, "size", sizes) },
          range,
        ),
    }),
    route({
      id: "getRecentFailures",
      summary: "Count the jobs that failed for good lately, by name",
      method: "GET",
      path: "/v1/overview/failures",
      access: "admin",
      query: z.strictObject({ within: Duration.describe("Default: 1h.").optional() }),
      replies: [[200, Reply.RecentFailures]],
      handle: ({ query: { within = "1h" } }) => overview().failures(parseDuration(within, "within")),
    }),
    route({
      id: "getProcessHealth",
      summary: "List workers and dispatchers with their jobs, also those that are silent or gone",
      method: "GET",
      path: "/v1/overview/workers",
      access: "admin",
      query: z.strictObject(slice),
      replies: [[200, Reply.ProcessOverview]],
      handle: ({ query }) => overview().processes(checkSlice(query)),
    }),
    route({
      id: "searchTenants",
      summary: "Search and sort tenants",
      method: "GET",
      path: "/v1/overview/tenants",
      access: "client",
      query: z.strictObject({
        search: z.string().describe("Words of the id, in any case and with or without accents.").optional(),
        order: z.enum(tenantOrders).optional(),
        ...slice,
      }),
      replies: [[200, Reply.TenantMatches]],
      handle: ({ grant, query: { search, order = "id", ...rest } }) =>
        overview().tenants({
          text: search === undefined ? "" : checkName(search, "search"),
          order: checkChoice(order, "order", tenantOrders),
          ids: grant?.tenants,
          ...checkSlice(rest),
        }),
    }),
    route({
      id: "getTenantStanding",
      summary: "Get a tenant with its jobs in each lane",
      method: "GET",
      path: "/v1/overview/tenants/{id}",
      access: "client",
      replies: [[200, Reply.TenantStanding]],
      async handle({ grant, params }) {
        const id = checkName(params.id, "id");
        const tenant = (grant?.tenants?.includes(id) ?? true) && (await overview().tenant(id));
        if (!tenant) throw noSuchTenant(id);
        return tenant;
      },
    }),
    route({
      id: "listScheduleOutcomes",
      summary: "List schedules with what came of their last ticks",
      method: "GET",
      path: "/v1/overview/schedules",
      access: "client",
      query: z.strictObject({ tenant: Name.optional(), ...page }),
      replies: [[200, Reply.ScheduleOutcomes]],
      async handle({ service, query }) {
        const { schedules, next } = await service.schedules.list(query);
        const outcomes = await overview().scheduleOutcomes(schedules);
        return { schedules: schedules.map((schedule, index) => ({ ...schedule, ...outcomes[index] })), next };
      },
    }),
  ];
}
