import type { InsightStore } from "@evenkeel/core";
import { noSuchTenant } from "@evenkeel/core/internal";
import { checkChoice, checkName } from "@evenkeel/core/kit";
import { z } from "zod";
import { ifMissing, mustExist } from "../if-missing.js";
import { next, Tenant, Tier } from "../reply-schemas.js";
import { page, TenantSettings, TierSettings } from "../request-schemas.js";
import { route } from "../route.js";
import { overviewOf } from "./overview.js";

export const tenantRoutes = (insight: InsightStore) => [
  route({
    id: "listTenants",
    summary: "List tenants",
    method: "GET",
    path: "/v1/tenants",
    access: "client",
    query: z.strictObject({ prefix: z.string().optional(), ...page }),
    replies: [[200, z.object({ tenants: z.array(Tenant), next })]],
    handle: ({ service, query }) => service.tenants.list(query),
  }),
  route({
    id: "getTenant",
    summary: "Get a tenant",
    method: "GET",
    path: "/v1/tenants/{id}",
    access: "client",
    replies: [[200, Tenant]],
    handle: ({ service, params }) => service.tenants.get(params.id),
  }),
  route({
    id: "setTenant",
    summary: "Create a tenant, or change the settings given",
    method: "PATCH",
    path: "/v1/tenants/{id}",
    access: "admin",
    query: z.strictObject({ ifMissing }),
    body: TenantSettings,
    replies: [[200, Tenant]],
    async handle({ service, params: { id }, query, body }) {
      if (mustExist(query.ifMissing) && !(await overviewOf(insight).tenant(checkName(id, "id"))))
        throw noSuchTenant(id);
      return service.tenants.set(id, body);
    },
  }),
  route({
    id: "deleteTenant",
    summary: "Delete a tenant with its jobs, events and schedules",
    method: "DELETE",
    path: "/v1/tenants/{id}",
    access: "admin",
    query: z.strictObject({
      deleteUsage: z
        .enum(["true", "false"])
        .describe("Its usage and history go too. Default: false.")
        .optional(),
    }),
    replies: [[204, null]],
    handle({ service, params, query: { deleteUsage = "false" } }) {
      const options = { deleteUsage: checkChoice(deleteUsage, "deleteUsage", ["true", "false"]) === "true" };
      return service.tenants.delete(params.id, options);
    },
  }),
  route({
    id: "listTiers",
    summary: "List tiers",
    method: "GET",
    path: "/v1/tiers",
    access: "admin",
    replies: [[200, z.object({ tiers: z.array(Tier) })]],
    handle: async ({ service }) => ({ tiers: await service.tiers.list() }),
  }),
  route({
    id: "setTier",
    summary: "Create a tier, or change the settings given",
    method: "PUT",
    path: "/v1/tiers/{name}",
    access: "admin",
    body: TierSettings,
    replies: [[200, Tier]],
    handle: ({ service, params, body }) => service.tiers.set(params.name, body),
  }),
];
