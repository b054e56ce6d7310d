import type { Grant, Service } from "@evenkeel/core";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { z } from "zod";

/** One operation of the API. The router and the OpenAPI document are both made from these. */
export interface Route<Path extends string = string, Query = unknown, Body = unknown> {
  id: string;
  summary: string;
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** With parameters in braces. */
  path: Path;
  /**
   * "probe" and "public" need no token, and "probe" answers under any host name. "metrics" takes any token that
   * is not bound to tenants. "client" takes a client's or an admin's, and the service narrows it further.
   */
  access: "probe" | "public" | "metrics" | "client" | "admin";
  /** The schemas describe, and name the known keys. Values are checked by the service, as on every route to it. */
  query?: z.ZodObject & z.ZodType<Query>;
  body?: z.ZodObject & z.ZodType<Body>;
  maxBodyBytes?: number;
  /** By status, the usual one first: a JSON schema, another media type, or null for no content. */
  replies: [status: number, content: z.ZodType | string | null, description?: string][];
  handle(call: Call<Path, Query, Body>): unknown;
}

export interface Call<Path extends string, Query, Body> {
  /** Already narrowed to what the caller's token allows. */
  service: Service;
  /** Absent on a route that needs no token. */
  grant: Grant | undefined;
  params: Record<PathParams<Path>, string>;
  query: Query;
  body: Body;
  request: FastifyRequest;
  reply: FastifyReply;
  /** Aborts when the caller leaves or the server stops. */
  signal(): AbortSignal;
}

type PathParams<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | PathParams<Rest>
  : never;

/** Types the handler from the path and the schemas. */
export function route<Path extends string, Query, Body>(definition: Route<Path, Query, Body>): Route {
  return definition as Route;
}
