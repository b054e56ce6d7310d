import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../fixtures/command.js";
import { openHttp } from "../fixtures/http.js";

const tokens = [
  { token: "admin", role: "admin" },
  { token: "client", role: "client" },
  { token: "bound", role: "client", tenants: ["acme"] },
  { token: "worker", role: "worker" },
];
const as = (token) => (token === "nobody" ? {} : { authorization: `Bearer ${token}` });
const admins = ["admin"];
const clients = ["admin", "client", "bound"];
const everyone = [...clients, "worker", "wrong", "nobody"];

const allowed = {
  "POST /v1/jobs": clients,
  "POST /v1/jobs/batch": clients,
  "GET /v1/jobs": clients,
  "GET /v1/jobs/count": clients,
  "POST /v1/jobs/cancel": clients,
  "POST /v1/jobs/retry": clients,
  "POST /v1/jobs/delete": admins,
  "GET /v1/jobs/{id}": clients,
  "GET /v1/jobs/{id}/result": clients,
  "POST /v1/jobs/{id}/cancel": clients,
  "GET /v1/jobs/{id}/logs": clients,
  "GET /v1/jobs/{id}/steps": clients,
  "POST /v1/jobs/{id}/notifications": clients,
  "POST /v1/jobs/{id}/run-now": clients,
  "POST /v1/jobs/{id}/retry": clients,
  "DELETE /v1/jobs/{id}": admins,
  "GET /v1/tenants": clients,
  "GET /v1/tenants/{id}": clients,
  "PATCH /v1/tenants/{id}": admins,
  "DELETE /v1/tenants/{id}": admins,
  "GET /v1/tiers": admins,
  "PUT /v1/tiers/{name}": admins,
  "GET /v1/schedules": clients,
  "GET /v1/tenants/{id}/schedules": clients,
  "PUT /v1/tenants/{id}/schedules/{key}": clients,
  "GET /v1/tenants/{id}/schedules/{key}": clients,
  "DELETE /v1/tenants/{id}/schedules/{key}": clients,
  "GET /v1/keys": clients,
  "GET /v1/keys/{key}": clients,
  "PUT /v1/keys/{key}": clients,
  "POST /v1/keys/{key}/pause": clients,
  "POST /v1/keys/{key}/resume": clients,
  "GET /v1/queues": admins,
  "POST /v1/queues/{name}/pause": admins,
  "POST /v1/queues/{name}/resume": admins,
  "GET /v1/job-types": admins,
  "POST /v1/job-types/{name}/pause": admins,
  "POST /v1/job-types/{name}/resume": admins,
  "GET /v1/workers": admins,
  "GET /v1/sinks": admins,
  "GET /v1/lanes": admins,
  "GET /v1/shares": admins,
  "GET /v1/usage": clients,
  "GET /v1/history": clients,
  "GET /v1/me": clients,
  "GET /v1/overview/lanes": admins,
  "GET /v1/overview/shares": admins,
  "GET /v1/overview/failures": admins,
  "GET /v1/overview/workers": admins,
  "GET /v1/overview/tenants": clients,
  "GET /v1/overview/tenants/{id}": clients,
  "GET /v1/overview/schedules": clients,
  "GET /v1/events": clients,
  "GET /metrics": ["admin", "client", "worker"],
  "GET /healthz": everyone,
  "GET /readyz": everyone,
  "GET /openapi.json": everyone,
  "GET /": everyone,
  "GET /assets/app.js": everyone,
};

function dashboardFolder() {
  const folder = tempFolder();
  mkdirSync(join(folder, "assets"));
  writeFileSync(join(folder, "index.html"), "<!doctype html>");
  writeFileSync(join(folder, "assets/app.js"), "");
  return folder;
}

test("every route admits the roles that it should and no other, and none is unknown to this test", async () => {
  const { call, routes } = await openHttp({ tokens, dashboardFolder: dashboardFolder() });
  expect(routes.map(({ method, path }) => `${method} ${path}`).sort()).toEqual(Object.keys(allowed).sort());

  for (const { method, path, body } of routes) {
    for (const caller of everyone) {
      const line = `${method} ${path}`;
      // A key that names no tenant is global, and so out of a bound token's reach.
      const query = path.startsWith("/v1/keys") ? "?tenant=acme" : "";
      const { status } = await call(line.replaceAll(/\{\w+\}/g, "acme") + query, body && {}, as(caller));
      const refusal = caller === "nobody" || caller === "wrong" ? 401 : 403;
      if (allowed[line].includes(caller))
        expect([200, 204, 400, 404, 409], `${line} as ${caller}`).toContain(status);
      else expect(status, `${line} as ${caller}`).toBe(refusal);
    }
  }
});

test("a token bound to tenants cannot tell another tenant's job from no job", async () => {
  const { call } = await openHttp({ tokens });
  const { id } = (await call("POST /v1/jobs", { name: "a", tenant: "other" }, as("client"))).json;
  const asBound = (line, body?) => call(line, body, as("bound"));
  expect((await asBound(`GET /v1/jobs/${id}`)).status).toBe(404);
  expect((await asBound(`POST /v1/jobs/${id}/cancel`)).status).toBe(404);
  expect((await asBound("GET /v1/jobs")).json.jobs).toEqual([]);
  expect((await asBound("POST /v1/jobs", { name: "a", tenant: "other" })).status).toBe(403);
  expect((await asBound("POST /v1/jobs", { name: "a", tenant: "acme" })).status).toBe(201);
});

test("a caller with no token is refused before its body is looked at", async () => {
  const { call } = await openHttp({ tokens });
  const { status, headers } = await call("POST /v1/jobs", "{", {
    "content-length": "999999999",
    connection: "close",
  });
  expect([status, headers["www-authenticate"]]).toEqual([401, "Bearer"]);
});

test("without tokens, a web page cannot drive the server by its origin or by a name of its own", async () => {
  const { call, url } = await openHttp({ allowedHosts: ["Jobs.test"] });
  const pause = async (headers) => (await call("POST /v1/queues/mail/pause", undefined, headers)).status;
  expect(await pause({ origin: "http://page.test" })).toBe(403);
  expect(await pause({ origin: "http://127.0.0.1:1" })).toBe(403);
  expect(await pause({ origin: "null" })).toBe(403);
  expect(await pause({ host: "page.test", origin: "http://page.test" })).toBe(403);
  expect(await pause({ host: "localhost.page.test" })).toBe(403);
  expect((await call("GET /v1/queues")).json.queues.filter(({ paused }) => paused)).toEqual([]);

  for (const host of ["localhost:7071", "[::1]:7071", "jobs.test"]) expect(await pause({ host })).toBe(200);
  expect(await pause({ origin: url })).toBe(200);
  expect((await call("GET /healthz", undefined, { host: "pod.test" })).status).toBe(200);
});

test("the dashboard's files come with a strict policy, and no other file is served", async () => {
  const { call } = await openHttp({ dashboardFolder: dashboardFolder() });
  const { text, headers } = await call("GET /?tenant=acme");
  expect([text, headers["content-type"]]).toEqual(["<!doctype html>", "text/html; charset=utf-8"]);
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
  expect((await call("GET /assets/../../package.json")).status).toBe(404);
});
