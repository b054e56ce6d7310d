import { limits } from "@evenkeel/core";
import { atIndex, checkBatch } from "@evenkeel/core/kit";
import { z } from "zod";
import { toJobRequest } from "../../json/job-request.js";
import { bodyLimits } from "../body.js";
import { BulkResult, JobLog, JobStatus, next, SubmitResult } from "../reply-schemas.js";
import { BulkRequest, Duration, JobFilter, JobRequest, page } from "../request-schemas.js";
import { route } from "../route.js";
import { withTraceHeaders } from "../trace-headers.js";

export const jobRoutes = [
  route({
    id: "submitJob",
    summary: "Submit a job",
    method: "POST",
    path: "/v1/jobs",
    access: "client",
    body: JobRequest,
    maxBodyBytes: bodyLimits.job,
    replies: [
      [201, SubmitResult],
      [200, SubmitResult, "A duplicate, or a replacement of a waiting job's input"],
    ],
    async handle({ service, body, request, reply }) {
      const job = toJobRequest(body, "the request body");
      const [result] = await service.submit(withTraceHeaders([job], request.headers));
      if (result?.outcome === "created")
        reply.header("location", `/v1/jobs/${encodeURIComponent(result.id)}`);
      else reply.code(200);
      return result;
    },
  }),
  route({
    id: "submitJobs",
    summary: "Submit a batch of jobs, all or nothing",
    method: "POST",
    path: "/v1/jobs/batch",
    access: "client",
    body: z.strictObject({ jobs: z.array(JobRequest).max(limits.batchJobs) }),
    maxBodyBytes: bodyLimits.batch,
    replies: [[200, z.object({ results: z.array(SubmitResult) })]],
    async handle({ service, body: { jobs }, request }) {
      const requests = checkBatch(jobs).map((job, index) => {
        try {
          return toJobRequest(job, "the job");
        } catch (error) {
          throw atIndex(error, index);
        }
      });
      return { results: await service.submit(withTraceHeaders(requests, request.headers)) };
    },
  }),
  route({
    id: "listJobs",
    summary: "List jobs",
    method: "GET",
    path: "/v1/jobs",
    access: "client",
    query: JobFilter.extend({ ...page, order: z.enum(["oldest", "newest"]).optional() }),
    replies: [[200, z.object({ jobs: z.array(JobStatus), next })]],
    handle: ({ service, query }) => service.jobs.list(query),
  }),
  route({
    id: "countJobs",
    summary: "Count jobs",
    method: "GET",
    path: "/v1/jobs/count",
    access: "client",
    query: JobFilter,
    replies: [[200, z.object({ count: z.int() })]],
    handle: async ({ service, query }) => ({ count: await service.jobs.count(query) }),
  }),
  ...(["cancel", "retry", "delete"] as const).map((action) =>
    route({
      id: `${action}Jobs`,
      summary: `${{ cancel: "Cancel", retry: "Retry", delete: "Delete" }[action]} the jobs that match a filter`,
      method: "POST",
      path: `/v1/jobs/${action}`,
      access: action === "delete" ? "admin" : "client",
      body: BulkRequest,
      replies: [[200, BulkResult]],
      handle: ({ service, body: { filter = {}, ...options } }) => service.jobs[action](filter, options),
    }),
  ),
  route({
    id: "getJob",
    summary: "Get a job's status",
    method: "GET",
    path: "/v1/jobs/{id}",
    access: "client",
    replies: [[200, JobStatus]],
    handle: ({ service, params }) => service.status(params.id),
  }),
  route({
    id: "getJobResult",
    summary: "Wait until a job has succeeded, failed or been cancelled (30 s by default)",
    method: "GET",
    path: "/v1/jobs/{id}/result",
    access: "client",
    query: z.strictObject({ timeout: Duration.optional() }),
    replies: [[200, JobStatus]],
    handle: ({ service, params, query: { timeout = "30s" }, signal }) =>
      service.settled(params.id, { timeout, signal: signal() }),
  }),
  route({
    id: "getJobLog",
    summary: "Get what a job's handlers have logged",
    method: "GET",
    path: "/v1/jobs/{id}/logs",
    access: "client",
    query: z.strictObject({ after: z.string().describe("The `cursor` of an earlier answer.").optional() }),
    replies: [[200, JobLog]],
    handle: ({ service, params, query }) => service.logs(params.id, query),
  }),
  route({
    id: "cancelJob",
    summary: "Cancel a job",
    method: "POST",
    path: "/v1/jobs/{id}/cancel",
    access: "client",
    replies: [[200, JobStatus]],
    handle: ({ service, params }) => service.cancel(params.id),
  }),
  route({
    id: "retryJob",
    summary: "Reopen a failed or cancelled job",
    method: "POST",
    path: "/v1/jobs/{id}/retry",
    access: "client",
    replies: [[200, JobStatus]],
    handle: ({ service, params }) => service.retry(params.id),
  }),
  route({
    id: "runJobNow",
    summary: "End a job's delay, back-off or snooze",
    method: "POST",
    path: "/v1/jobs/{id}/run-now",
    access: "client",
    replies: [[200, JobStatus]],
    handle: ({ service, params }) => service.runNow(params.id),
  }),
  route({
    id: "deleteJob",
    summary: "Delete a finished job",
    method: "DELETE",
    path: "/v1/jobs/{id}",
    access: "admin",
    replies: [[204, null]],
    handle: ({ service, params }) => service.delete(params.id),
  }),
];
