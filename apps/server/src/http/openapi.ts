import { STATUS_CODES } from "node:http";
import { z } from "zod";
import { version } from "../version.js";
import { problemType } from "./problem.js";
import * as replySchemas from "./reply-schemas.js";
import * as requestSchemas from "./request-schemas.js";
import { type Route, route } from "./route.js";

/** The routes, and one more that describes them all. */
export function withOpenApi(routes: Route[]): Route[] {
  let document: object | undefined;
  const all: Route[] = [
    ...routes,
    route({
      id: "getOpenApi",
      summary: "This document",
      method: "GET",
      path: "/openapi.json",
      access: "public",
      replies: [[200, z.looseObject({ openapi: z.string() })]],
      handle: () => (document ??= describe(all)),
    }),
  ];
  return all;
}

const uri = (id: string) => `#/components/schemas/${id}`;

function describe(routes: Route[]): object {
  const components = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries({ ...requestSchemas, ...replySchemas })) {
    if (/^[A-Z]/.test(id) && schema instanceof z.ZodType) components.add(schema, { id });
  }
  const content = (schema: z.ZodType, newId: string, type = "application/json") => {
    if (!components.has(schema)) components.add(schema, { id: newId });
    return { [type]: { schema: { $ref: uri(components.get(schema)?.id ?? newId) } } };
  };

  const paths: Record<string, Record<string, object>> = {};
  for (const { id, summary, method, path, access, query, body, replies } of routes) {
    const name = id.replace(/^./, (letter) => letter.toUpperCase());
    const responses = replies.map(([status, reply, description = STATUS_CODES[status]]) => {
      if (reply === null) return [status, { description }];
      if (typeof reply !== "string")
        return [status, { description, content: content(reply, `${name}Reply`) }];
      return [status, { description, content: { [reply]: { schema: { type: "string" } } } }];
    });
    // One status may come in several media types.
    const byStatus: Record<string, { content?: object }> = {};
    for (const [status, response] of responses as [number, { content?: object }][]) {
      const content = response.content && { ...byStatus[status]?.content, ...response.content };
      byStatus[status] = { ...response, content };
    }
    paths[path] = {
      ...paths[path],
      [method.toLowerCase()]: {
        operationId: id,
        summary,
        description: access === "admin" ? "Needs the admin role." : undefined,
        security: access === "public" || access === "probe" ? [] : undefined,
        parameters: parametersOf(path, query),
        requestBody: body && { required: true, content: content(body, `${name}Request`) },
        responses: {
          ...byStatus,
          default: {
            description: "An error",
            content: content(replySchemas.Problem, "Problem", problemType),
          },
        },
      },
    };
  }

  // As input, a plain object allows more keys, which leaves replies room to grow.
  const { schemas } = z.toJSONSchema(components, { uri, io: "input" });
  return {
    openapi: "3.1.0",
    info: { title: "Evenkeel", version, license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url: "/" }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: Object.fromEntries(
        Object.entries(schemas).map(([id, { $id, $schema, ...rest }]) => [id, rest]),
      ),
    },
  };
}

function parametersOf(path: string, query: z.ZodObject | undefined): object[] {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const { properties = {} } = z.toJSONSchema(query ?? z.object({}), { io: "input" });
  return [...inPath, ...Object.entries(properties).map(([name, schema]) => ({ name, in: "query", schema }))];
}
