import { type InsightStore, limits } from "@evenkeel/core";
import { checkChoice, checkInteger, checkName, jobDefaults, sizes } from "@evenkeel/core/kit";
import { z } from "zod";
import { JobType, Lane, LaneShares, Process, Queue, Sink } from "../reply-schemas.js";
import { Name, page, Size } from "../request-schemas.js";
import { type Route, route } from "../route.js";

export function operationRoutes(insight: InsightStore): Route[] {
  return [
    route({
      id: "listQueues",
      summary: "List queues",
      method: "GET",
      path: "/v1/queues",
      access: "admin",
      replies: [[200, z.object({ queues: z.array(Queue) })]],
      handle: async ({ service }) => ({ queues: await service.queues.list() }),
    }),
    ...(["pause", "resume"] as const).map((action) =>
      route({
        id: `${action}Queue`,
        summary: action === "pause" ? "Start no more of a queue's jobs" : "End a queue's pause",
        method: "POST",
        path: `/v1/queues/{name}/${action}`,
        access: "admin",
        replies: [[200, Queue]],
        handle: ({ service, params }) => service.queues[action](params.name),
      }),
    ),
    route({
      id: "listJobTypes",
      summary: "List the job types that are paused, running or recent",
      method: "GET",
      path: "/v1/job-types",
      access: "admin",
      replies: [[200, z.object({ jobTypes: z.array(JobType) })]],
      handle: async ({ service }) => ({ jobTypes: await service.jobTypes.list() }),
    }),
    ...(["pause", "resume"] as const).map((action) =>
      route({
        id: `${action}JobType`,
        summary: action === "pause" ? "Start no more jobs of one name" : "End a job type's pause",
        method: "POST",
        path: `/v1/job-types/{name}/${action}`,
        access: "admin",
        replies: [[200, JobType]],
        handle: ({ service, params }) => service.jobTypes[action](params.name),
      }),
    ),
    route({
      id: "listWorkers",
      summary: "List live workers and dispatchers",
      method: "GET",
      path: "/v1/workers",
      access: "admin",
      replies: [[200, z.object({ workers: z.array(Process), dispatchers: z.array(Process) })]],
      async handle({ service }) {
        const processes = await service.processes.list();
        return {
          workers: processes.filter(({ kind }) => kind === "worker"),
          dispatchers: processes.filter(({ kind }) => kind === "dispatcher"),
        };
      },
    }),
    route({
      id: "listSinks",
      summary: "List event sinks with their lag",
      method: "GET",
      path: "/v1/sinks",
      access: "admin",
      replies: [[200, z.object({ sinks: z.array(Sink) })]],
      handle: async ({ service }) => ({ sinks: await service.sinks.list() }),
    }),
    route({
      id: "listLanes",
      summary: "List lanes with their demand and their workers",
      method: "GET",
      path: "/v1/lanes",
      access: "admin",
      replies: [[200, z.object({ lanes: z.array(Lane) })]],
      handle: async () => ({ lanes: await insight.lanes() }),
    }),
    route({
      id: "listShares",
      summary: "Get the busiest tenants' shares of one lane",
      method: "GET",
      path: "/v1/shares",
      access: "admin",
      query: z.strictObject({ queue: Name.optional(), size: Size.optional(), limit: page.limit }),
      replies: [[200, LaneShares]],
      handle: ({ query: { queue = jobDefaults.queue, size = jobDefaults.size, limit = 100 } }) =>
        insight.shares(
          { queue: checkName(queue, "queue"), size: checkChoice(size, "size", sizes) },
          checkInteger(limit, "limit", 1, limits.pageSize),
        ),
    }),
  ];
}
