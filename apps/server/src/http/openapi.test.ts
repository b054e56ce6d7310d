import { until } from "@evenkeel/test-support";
import { defineJob, handle } from "@evenkeel/worker";
import { Validator } from "@seriousme/openapi-schema-validator";
import { expect, test } from "vitest";
import { openHttp } from "../fixtures/http.js";

test("the document is valid OpenAPI 3.1, and describes every route", async () => {
  const { call, routes } = await openHttp();
  const { json: document } = await call("GET /openapi.json");
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
  for (const { method, path, id } of routes)
    expect(document.paths[path][method.toLowerCase()].operationId).toBe(id);
  expect(document.components.schemas.JobRequest.required).toEqual(["name", "tenant"]);
});

test("every route's real reply has just the fields that its schema gives", async () => {
  const { call, routes, work, store } = await openHttp();
  const unchecked = new Set(routes.map(({ id }) => id));
  async function check(id, params = {}, body?) {
    const { method, path, replies, body: schema } = routes.find((route) => route.id === id);
    schema?.parse(body);
    const { status, json, headers } = await call(
      `${method} ${path.replaceAll(/\{(\w+)\}/g, (_, name) => params[name])}`,
      body,
    );
    expect(
      replies.map(([described]) => described),
      `${id}: ${json?.detail}`,
    ).toContain(status);
    const [, reply] = replies.find(([described]) => described === status);
    if (typeof reply === "string") expect(headers["content-type"]).toContain(reply);
    else expect(reply?.parse(json), id).toEqual(json);
    unchecked.delete(id);
    return json;
  }

  await work([
    handle(defineJob("fail"), (job) => job.step("a", () => 1).then(() => Promise.reject(new Error("no")))),
  ]);
  await store.sinks.claim("audit", "someone", 60_000);
  const job = { name: "fail", tenant: "acme", maxAttempts: 1, input: { a: 1 }, idempotencyKey: "k" };
  const failed = await check("submitJob", {}, job);
  expect(await check("submitJob", {}, job)).toEqual({ id: failed.id, outcome: "duplicate" });
  expect((await check("getJobResult", failed)).errors).toHaveLength(1);

  const tenant = { id: "acme", key: "nightly" };
  await check(
    "setTier",
    { name: "trial" },
    { weight: 1, rate: { limit: 5, per: "1s" }, usageAllowance: "1h" },
  );
  await check("setTenant", tenant, { tier: "trial", cap: 2, maxBacklog: null });
  const rules = {
    lock: "a",
    queueingLock: { key: "b" },
    concurrency: { key: "c", limit: 1 },
    rateLimits: [{ key: "d", limit: 5, per: "1m" }],
    backoff: { max: "1m" },
  };
  await check("setSchedule", tenant, { name: "fail", cron: "0 0 1 1 *", estCost: "1s", ...rules });
  await check("setKey", tenant, { limit: 5, per: "1m" });
  for (const id of ["pauseKey", "resumeKey"]) await check(id, tenant);
  await check("pauseQueue", { name: "default" });
  const [waiting] = (await check("submitJobs", {}, { jobs: [{ name: "fail", tenant: "acme" }] })).results;
  await until(async () => (await check("listShares")).shares.length > 0);
  await until(async () => (await check("listWorkers")).workers.length > 0);
  for (const { id, path } of routes.filter(({ method }) => method === "GET")) {
    await check(id, path.startsWith("/v1/jobs") ? failed : tenant);
  }

  const notification = { name: "review", payload: { a: 1 }, idempotencyKey: "k" };
  for (const outcome of ["created", "duplicate"]) {
    expect(await check("notifyJob", waiting, notification)).toEqual({ outcome });
  }
  await check("runJobNow", waiting);
  await check("retryJob", failed);
  await check("cancelJob", waiting);
  await check("deleteJob", waiting);
  for (const id of ["cancelJobs", "retryJobs", "deleteJobs"])
    await check(id, {}, { all: true, dryRun: true });
  for (const id of ["pauseJobType", "resumeJobType"]) await check(id, { name: "fail" });
  await check("resumeQueue", { name: "default" });
  await check("deleteSchedule", tenant);
  await check("deleteTenant", tenant);
  expect([...unchecked]).toEqual([]);
});
