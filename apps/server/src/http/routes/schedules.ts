import type { ScheduleRequest as ServiceRequest } from "@evenkeel/core";
import { z } from "zod";
import { withInputJson } from "../../json/job-request.js";
import { bodyLimits } from "../body.js";
import { ifMissing, mustExist } from "../if-missing.js";
import { next, Schedule } from "../reply-schemas.js";
import { Instant, Name, page, ScheduleRequest } from "../request-schemas.js";
import { route } from "../route.js";

const preview = z.strictObject({
  from: Instant.describe("Where `nextRuns` start. Default: now.").optional(),
});
const schedulePage = z.object({ schedules: z.array(Schedule), next });

export const scheduleRoutes = [
  route({
    id: "listSchedules",
    summary: "List schedules",
    method: "GET",
    path: "/v1/schedules",
    access: "client",
    query: z.strictObject({ tenant: Name.optional(), ...page }),
    replies: [[200, schedulePage]],
    handle: ({ service, query }) => service.schedules.list(query),
  }),
  route({
    id: "listTenantSchedules",
    summary: "List one tenant's schedules",
    method: "GET",
    path: "/v1/tenants/{id}/schedules",
    access: "client",
    query: z.strictObject(page),
    replies: [[200, schedulePage]],
    handle: ({ service, params, query }) => service.schedules.list({ ...query, tenant: params.id }),
  }),
  route({
    id: "setSchedule",
    summary: "Create or replace a schedule",
    method: "PUT",
    path: "/v1/tenants/{id}/schedules/{key}",
    access: "client",
    query: preview.extend({ ifMissing }),
    body: ScheduleRequest,
    maxBodyBytes: bodyLimits.job,
    replies: [[200, Schedule]],
    async handle({ service, params: { id, key }, query: { ifMissing, ...options }, body }) {
      if (mustExist(ifMissing)) await service.schedules.get(id, key);
      return service.schedules.set({ ...withInputJson<ServiceRequest>(body), tenant: id, key }, options);
    },
  }),
  route({
    id: "getSchedule",
    summary: "Get a schedule",
    method: "GET",
    path: "/v1/tenants/{id}/schedules/{key}",
    access: "client",
    query: preview,
    replies: [[200, Schedule]],
    handle: ({ service, params, query }) => service.schedules.get(params.id, params.key, query),
  }),
  route({
    id: "deleteSchedule",
    summary: "Delete a schedule",
    method: "DELETE",
    path: "/v1/tenants/{id}/schedules/{key}",
    access: "client",
    replies: [[204, null]],
    handle: ({ service, params }) => service.schedules.delete(params.id, params.key),
  }),
];
