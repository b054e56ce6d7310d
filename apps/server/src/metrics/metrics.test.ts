import { until } from "@evenkeel/test-support";
import { defineJob, handle } from "@evenkeel/worker";
import { expect, test } from "vitest";
import { openHttp } from "../fixtures/http.js";
import { createMetrics } from "./metrics.js";

const scrapeUntil = (call, line) =>
  until(
    async () => {
      const { text } = await call("GET /metrics");
      return text.includes(`\n${line}\n`) && text;
    },
    { message: `no line ${line}` },
  );

test("runnable demand counts caps and pauses, attempts count by tier, and no tenant is named", async () => {
  const { call, work } = await openHttp();
  await call("PATCH /v1/tenants/capped-tenant", { tier: "gold", cap: 2 });
  await call("PATCH /v1/tenants/paused-tenant", { paused: true });
  const jobs = ["capped-tenant", "paused-tenant"].flatMap((tenant) => Array(5).fill({ name: "a", tenant }));
  await call("POST /v1/jobs/batch", { jobs });
  const waiting = await scrapeUntil(call, 'evenkeel_lane_runnable_jobs{queue="default",size="sm"} 2');
  expect(waiting).toContain('evenkeel_lane_jobs{queue="default",size="sm",state="ready"} 10\n');

  await work([handle(defineJob("a"), async () => {})]);
  const done = await scrapeUntil(
    call,
    'evenkeel_attempts_total{tier="gold",queue="default",size="sm",outcome="succeeded"} 5',
  );
  expect(done).toContain("evenkeel_connected_workers 1\n");
  expect(done).not.toContain("-tenant");
});

test("queues beyond the first hundred share one label", async () => {
  const { call } = await openHttp();
  await call("POST /v1/jobs/batch", {
    jobs: Array.from({ length: 130 }, (_, index) => ({ name: "a", tenant: "t", queue: `q${index}` })),
  });
  const text = await scrapeUntil(call, 'evenkeel_lane_runnable_jobs{queue="(other)",size="sm"} 30');
  expect(text.match(/^evenkeel_lane_runnable_jobs/gm)).toHaveLength(101);
});

test("with no database, a scrape says so and gives no stale demand", async () => {
  const { call, store } = await openHttp();
  await call("POST /v1/jobs", { name: "a", tenant: "t" });
  await scrapeUntil(call, 'evenkeel_lane_runnable_jobs{queue="default",size="sm"} 1');
  await store.close();
  expect(await scrapeUntil(call, "evenkeel_database_up 0")).not.toContain("evenkeel_lane_runnable_jobs{");
  await until(async () => (await call("GET /readyz")).status === 503);
  expect((await call("GET /healthz")).status).toBe(200);
});

test("attempts that gave way have a counter of their own", async () => {
  const { store } = await openHttp();
  const metrics = createMetrics(store, () => ({ workers: 0, credits: 0 }));
  const ended = ["preempted", "returned"].map((outcome) => ({
    tier: "free",
    queue: "q",
    size: "sm",
    outcome,
    slotMs: 1,
  }));
  metrics.onRound({ durationMs: 1, result: { assignments: [], ended } });
  expect(await metrics.render()).toContain(
    '\nevenkeel_preemptions_total{tier="free",queue="q",size="sm"} 1\n',
  );
});
