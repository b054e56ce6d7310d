import type { Socket } from "node:net";
import { EvenkeelError, type InsightStore, type Logger, type Service, type TlsOptions } from "@evenkeel/core";
import { checkOptions, messageOf, show } from "@evenkeel/core/kit";
import { restrictService } from "@evenkeel/core/service";
import Fastify, { type FastifyInstance, type FastifyReply } from "fastify";
import { stringifyExact } from "../json/exact-json.js";
import { type AccessOptions, createGate } from "./access.js";
import { bodyLimits, createBodyReader } from "./body.js";
import { dashboardRoutes } from "./dashboard.js";
import { withOpenApi } from "./openapi.js";
import { type Problem, problem, problemType, toProblem } from "./problem.js";
import { readQuery } from "./query.js";
import type { Route } from "./route.js";
import { type EventTimings, eventRoute } from "./routes/events.js";
import { jobRoutes } from "./routes/jobs.js";
import { keyRoutes } from "./routes/keys.js";
import { type Monitoring, monitoringRoutes } from "./routes/monitoring.js";
import { operationRoutes } from "./routes/operations.js";
import { overviewRoutes } from "./routes/overview.js";
import { scheduleRoutes } from "./routes/schedules.js";
import { stepRoutes } from "./routes/steps.js";
import { tenantRoutes } from "./routes/tenants.js";
import { usageRoutes } from "./routes/usage.js";

export interface HttpOptions extends AccessOptions, Monitoring {
  service: Service;
  insight: InsightStore;
  logger: Logger;
  tls?: TlsOptions;
  dashboardFolder?: string;
  eventTimings?: EventTimings;
}

/** The HTTP API and the dashboard, not yet listening. */
export function createHttpServer(options: HttpOptions): { app: FastifyInstance; routes: Route[] } {
  const routes = [
    ...withOpenApi([
      ...jobRoutes,
      ...stepRoutes,
      ...tenantRoutes(options.insight),
      ...scheduleRoutes,
      ...usageRoutes,
      ...keyRoutes,
      ...operationRoutes(options.insight),
      ...overviewRoutes(options.insight),
      eventRoute(options.eventTimings),
      ...monitoringRoutes(options),
    ]),
    ...dashboardRoutes(options.dashboardFolder),
  ];
  const app = createApp(options);
  const admit = createGate(options);
  const withBody = createBodyReader();
  const signalFor = watchCalls(app, options);

  for (const route of routes) {
    const bodyKeys = Object.keys(route.body?.shape ?? {});
    app.route({
      method: route.method,
      url: route.path.replaceAll(/\{(\w+)\}/g, ":$1"),
      exposeHeadRoute: !route.path.startsWith("/v1/"),
      async handler(request, reply) {
        const grant = admit(route.access, request.headers);
        // A route with no grant must not reach the service, and the worker role may call none of it.
        const service = restrictService(options.service, grant ?? { role: "worker" });
        const query = grant ? readQuery(request.url, route.query) : {};
        const params = request.params as Record<string, string>;
        return withBody(request.raw, route.maxBodyBytes ?? bodyLimits.other, (json) => {
          if (json === undefined && route.body) {
            throw new EvenkeelError("invalid_input", "The request body is empty. Send a JSON object.");
          }
          const body = json === undefined ? json : checkOptions(json, "the request body", bodyKeys);
          reply.code(route.replies[0]?.[0] ?? 200);
          return route.handle({
            service,
            grant,
            params,
            query,
            body,
            request,
            reply,
            signal: () => signalFor(reply),
          });
        });
      },
    });
  }
  return { app, routes };
}

function createApp({ tls, logger }: HttpOptions): FastifyInstance {
  const app = Fastify({
    // `ca` is left out: client certificates are for gRPC.
    https: tls?.cert ? { cert: tls.cert, key: tls.key } : null,
    requestTimeout: 60_000,
    return503OnClosing: false,
    // No shorter than a URL can be, so that it is the service that says a name is too long.
    routerOptions: { maxParamLength: 16_384 },
    frameworkErrors: (_error, _request, reply) =>
      sendProblem(
        reply as FastifyReply,
        problem(400, "invalid_input", "The path is not percent-encoded UTF-8."),
      ),
    clientErrorHandler: refuseMalformedHttp,
  }) as unknown as FastifyInstance;

  app.setReplySerializer(stringifyExact);
  // Bodies stay unread until the route has admitted the caller.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", (_request, _payload, done) => done(null));
  app.addHook("onRequest", (_request, reply, done) => {
    reply.headers({ "cache-control": "no-store", "x-content-type-options": "nosniff" });
    done();
  });
  app.setNotFoundHandler(({ method, url }) => {
    const message = `There is no route ${method} ${show(url.split("?")[0])}. /openapi.json lists the routes.`;
    throw new EvenkeelError("not_found", message);
  });
  app.setErrorHandler((error, request, reply) => {
    const answer = toProblem(error);
    if (answer.code === "internal" && !request.raw.socket.destroyed) {
      const { method, routeOptions } = request;
      logger.error({ method, route: routeOptions.url, error: messageOf(error) }, "a request failed");
    }
    sendProblem(reply, answer);
  });
  return app;
}

/** Gives long calls a signal, so that they end with their connection and do not hold up a stop. */
function watchCalls(app: FastifyInstance, { isReady }: HttpOptions): (reply: FastifyReply) => AbortSignal {
  const open = new Set<() => void>();
  let stopping = false;
  app.addHook("preClose", async () => {
    stopping = true;
    for (const end of open) end();
  });
  // A kept-alive connection that falls idle after the stop began would stay open until its timeout. One to a
  // replica that is not ready would keep its caller from the load balancer, which knows of a better one.
  app.addHook("onSend", (_request, reply, payload, done) => {
    if (stopping || !isReady()) reply.header("connection", "close");
    done(null, payload);
  });
  return ({ raw }) => {
    const controller = new AbortController();
    const end = () => {
      open.delete(end);
      controller.abort(new EvenkeelError("unavailable", "The server is stopping. Try again."));
    };
    open.add(end);
    if (stopping || raw.destroyed) end();
    else raw.once("close", end);
    return controller.signal;
  };
}

function sendProblem(reply: FastifyReply, answer: Problem): void {
  if (answer.status === 401) reply.header("www-authenticate", "Bearer");
  if (answer.status === 429 || answer.status === 503) reply.header("retry-after", "1");
  reply.code(answer.status).type(problemType).send(JSON.stringify(answer));
}

function refuseMalformedHttp({ code }: { code: string }, socket: Socket): void {
  let answer = problem(
    400,
    "invalid_input",
    "The request is not valid HTTP/1.1. Is this meant for the gRPC port?",
  );
  if (code === "HPE_HEADER_OVERFLOW") answer = problem(431, "too_large", "The URL and headers are too long.");
  if (code === "ERR_HTTP_REQUEST_TIMEOUT")
    answer = problem(408, "timeout", "The request took too long to arrive.");
  if (socket.writable) {
    const body = JSON.stringify(answer);
    const headers = `Content-Type: ${problemType}\r\nContent-Length: ${body.length}\r\nConnection: close`;
    socket.write(`HTTP/1.1 ${answer.status} ${answer.title}\r\n${headers}\r\n\r\n${body}`);
  }
  socket.destroy();
}
