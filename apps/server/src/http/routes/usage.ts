import { Readable } from "node:stream";
import { type HistoryQuery, limits } from "@evenkeel/core";
import { usageFields, usagePeriods } from "@evenkeel/core/internal";
import { checkChoice } from "@evenkeel/core/kit";
import { z } from "zod";
import { usageCsv } from "../../usage/usage-csv.js";
import { History, UsagePage } from "../reply-schemas.js";
import { Name, Size } from "../request-schemas.js";
import { route } from "../route.js";

const end = (description: string) =>
  z.string().describe(`RFC 3339, or a day or month such as 2030-01-31 or 2030-01. ${description}`);
const to = end("It is not included. Default: now.");
const formats = ["json", "csv"] as const;

export const usageRoutes = [
  route({
    id: "getUsage",
    summary: "What jobs were charged, to bill by",
    method: "GET",
    path: "/v1/usage",
    access: "client",
    query: z
      .strictObject({
        from: end("Default: the start of the month."),
        to,
        by: z
          .array(z.enum([...usageFields, ...usagePeriods]))
          .describe("With at most one period. A blank one gives the total. Default: tenant."),
        timeZone: z.string().describe("An IANA name. Default: UTC."),
        tenant: Name,
        name: Name,
        queue: Name,
        limit: z.int().min(1).max(limits.usageRows),
        after: z.string(),
        format: z.enum(formats).describe("CSV has every page."),
      })
      .partial(),
    replies: [
      [200, UsagePage],
      [200, "text/csv"],
    ],
    async handle({ service, request, reply, query: { format = "json", ...given } }) {
      const isTotal = (request.query as { by?: unknown }).by === "";
      const query = isTotal ? { ...given, by: [] } : given;
      if (checkChoice(format, "format", formats) === "json") return service.usage(query);
      const pages = usageCsv(service, query);
      // A refusal comes with the first page, while it can still be a problem document. A later one cuts the connection.
      const { value: first } = await pages.next();
      reply.type("text/csv; charset=utf-8").header("content-disposition", 'attachment; filename="usage.csv"');
      const body = Readable.from(pages, { objectMode: false });
      body.unshift(first);
      return reply.send(body);
    },
  }),
  route({
    id: "getHistory",
    summary: "What waited, what ran and what held it back, over time",
    method: "GET",
    path: "/v1/history",
    access: "client",
    query: z
      .strictObject({
        from: end("Default: an hour before `to`."),
        to,
        step: z.union([z.number(), z.string()]).describe("Whole minutes, such as 5m, 1h or day."),
        tenant: Name,
        queue: Name,
        size: Size,
        by: z
          .enum(["lane", "tenant"])
          .describe("A series for each of the `top` that had the most slot time."),
        top: z.int().min(1).max(limits.historySeries),
      })
      .partial(),
    replies: [[200, History]],
    handle: ({ service, query }) => service.history(query as HistoryQuery),
  }),
];
