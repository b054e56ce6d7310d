import { limits } from "@evenkeel/core";
import { keyKinds, keyScopes } from "@evenkeel/core/internal";
import { z } from "zod";
import { Key, next } from "../reply-schemas.js";
import { Duration, Name, page } from "../request-schemas.js";
import { route } from "../route.js";

const kind = z.enum(keyKinds).optional();
const scope = z.enum(keyScopes).optional();

const which = z.strictObject({
  tenant: Name.describe("Whose own key it is. Without it, the key is global.").optional(),
  kind: kind.describe("Needed when the key is not in use, or is in use as several kinds."),
  scope,
});

export const keyRoutes = [
  route({
    id: "listKeys",
    summary: "List the rate limits, concurrency keys and locks that are in use",
    method: "GET",
    path: "/v1/keys",
    access: "client",
    query: z.strictObject({
      tenant: Name.optional(),
      scope,
      kind,
      key: Name.optional(),
      prefix: z.string().optional(),
      ...page,
    }),
    replies: [[200, z.object({ keys: z.array(Key), next })]],
    handle: ({ service, query }) => service.keys.list(query),
  }),
  route({
    id: "getKey",
    summary: "Get a key with each tenant's part",
    method: "GET",
    path: "/v1/keys/{key}",
    access: "client",
    query: which,
    replies: [[200, Key]],
    handle: ({ service, params, query }) => service.keys.get(params.key, query),
  }),
  route({
    id: "setKey",
    summary: "Override the limit that a key's jobs give it",
    method: "PUT",
    path: "/v1/keys/{key}",
    access: "client",
    query: which,
    body: z.strictObject({
      limit: z.int().min(1).max(limits.count).nullable().describe("Null removes the override."),
      per: Duration.optional(),
    }),
    replies: [[200, Key]],
    handle: ({ service, params, query, body }) => service.keys.set(params.key, { ...query, ...body }),
  }),
  ...(["pause", "resume"] as const).map((action) =>
    route({
      id: `${action}Key`,
      summary: action === "pause" ? "Start no more jobs that have a key" : "End a key's pause",
      method: "POST",
      path: `/v1/keys/{key}/${action}`,
      access: "client",
      query: which,
      replies: [[200, Key]],
      handle: ({ service, params, query }) => service.keys[action](params.key, query),
    }),
  ),
];
