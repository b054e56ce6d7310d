import { z } from "zod";
import { bodyLimits } from "../body.js";
import { JobStep, next } from "../reply-schemas.js";
import { Name, page } from "../request-schemas.js";
import { route } from "../route.js";

const Notified = z.object({ outcome: z.enum(["created", "duplicate"]) });

export const stepRoutes = [
  route({
    id: "listJobSteps",
    summary: "List a job's stored steps, spawns and waits",
    method: "GET",
    path: "/v1/jobs/{id}/steps",
    access: "client",
    query: z.strictObject(page),
    replies: [[200, z.object({ steps: z.array(JobStep), next })]],
    handle: ({ service, params, query }) => service.steps(params.id, query),
  }),
  route({
    id: "notifyJob",
    summary: "Send an unfinished job a notification, for its waitFor",
    method: "POST",
    path: "/v1/jobs/{id}/notifications",
    access: "client",
    body: z.strictObject({
      name: Name,
      payload: z.unknown().describe("Any JSON, up to 1 MiB.").optional(),
      idempotencyKey: Name.describe("A repeat with this key, job and name adds nothing.").optional(),
    }),
    maxBodyBytes: bodyLimits.job,
    replies: [
      [201, Notified],
      [200, Notified, "A duplicate"],
    ],
    async handle({ service, params, body: { name, payload, idempotencyKey }, reply }) {
      const result = await service.notify(params.id, name, payload, { idempotencyKey });
      if (result.outcome === "duplicate") reply.code(200);
      return result;
    },
  }),
];
