import { once } from "node:events";
import { createClient, openTelemetry } from "@evenkeel/client";
import { silentLogger } from "@evenkeel/core/kit";
import { createDispatcher } from "@evenkeel/dispatcher";
import { atTestEnd, openStore, postgresUrl } from "@evenkeel/test-support";
import { createWorker, handle } from "@evenkeel/worker";
import * as api from "@opentelemetry/api";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { beforeEach, expect, test } from "vitest";
import { evenkeel, serve } from "../../apps/server/src/fixtures/command.js";

const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
beforeEach(() => exporter.reset());

const tracing = openTelemetry(api);
const spans = (name) => exporter.getFinishedSpans().filter((span) => span.name === name);
const inSpan = (name, act) =>
  api.trace.getTracer("test").startActiveSpan(name, (span) => act().finally(() => span.end()));

async function open(handlers) {
  const dispatcher = createDispatcher({ store: await openStore(), logger: silentLogger });
  atTestEnd(() => dispatcher.stop());
  const { url } = await dispatcher.listen({ port: 0 });
  const worker = createWorker({ url, handlers, tracing, logger: silentLogger });
  atTestEnd(() => worker.stop());
  await inSpan("start-up", () => worker.start());
  const client = createClient({ url, tracing });
  atTestEnd(() => client.close());
  return client;
}

test("a handler runs in a consumer span under the submit's, with its baggage", async () => {
  const client = await open([
    handle("render", async () => {
      await inSpan("query", async () => {});
      return api.propagation.getActiveBaggage().getEntry("plan").value;
    }),
  ]);
  const baggage = api.propagation.createBaggage({ plan: { value: "gold" } });
  const { id } = await api.context.with(api.propagation.setBaggage(api.ROOT_CONTEXT, baggage), () =>
    inSpan("request", () => client.submit("render", { card: "secret" }, { tenant: "acme" })),
  );
  expect(await client.result(id)).toBe("gold");

  const [[request], [job], [query]] = ["request", "process render", "query"].map(spans);
  expect(job.spanContext().traceId).toBe(request.spanContext().traceId);
  expect(job.parentSpanContext.spanId).toBe(request.spanContext().spanId);
  expect(query.parentSpanContext.spanId).toBe(job.spanContext().spanId);
  expect(job).toMatchObject({
    kind: api.SpanKind.CONSUMER,
    status: { code: api.SpanStatusCode.UNSET },
    attributes: { "messaging.message.id": id, "evenkeel.tenant": "acme" },
  });
  expect(JSON.stringify(job.attributes)).not.toContain("secret");
});

test("each attempt has a span: a throw and a discard are errors, and a snooze is not", async () => {
  const client = await open([
    handle("flaky", (job) => {
      if (job.attempt === 1) throw new RangeError("too far");
      return job.attempt === 2 ? job.snooze(1) : job.discard("gone");
    }),
  ]);
  const { id } = await client.submit("flaky", null, { tenant: "acme", backoff: { initial: 1 } });
  await expect(client.result(id)).rejects.toMatchObject({ code: "job_failed" });

  const attempts = spans("process flaky");
  expect(attempts.map(({ status }) => status)).toEqual([
    { code: api.SpanStatusCode.ERROR, message: "too far" },
    { code: api.SpanStatusCode.UNSET },
    { code: api.SpanStatusCode.ERROR, message: "gone" },
  ]);
  expect(attempts[0].events[0].attributes).toMatchObject({ "exception.type": "RangeError" });
  expect(attempts.map(({ attributes }) => attributes["error.type"])).toEqual([
    "RangeError",
    undefined,
    "discarded",
  ]);
  // Submitted outside any span, so none may hang under the one that started the worker.
  expect(attempts.map((span) => span.parentSpanContext)).toEqual([undefined, undefined, undefined]);
});

test("a handler that returns after its timeout has a failed span, as its attempt has failed", async () => {
  const client = await open([handle("late", (job) => once(job.signal, "abort").then(() => "done"))]);
  const { id } = await client.submit("late", null, { tenant: "acme", timeout: 50, maxAttempts: 1 });
  await expect(client.result(id)).rejects.toMatchObject({ code: "job_failed" });
  expect(spans("process late")).toMatchObject([
    { status: { code: api.SpanStatusCode.ERROR }, attributes: { "error.type": "TimeoutError" } },
  ]);
});

test("a span has an error.type only if it failed", async () => {
  class CardDeclined extends Error {}
  const ways = [
    ["RangeError", () => Promise.reject(new RangeError("too far"))],
    ["CardDeclined", () => Promise.reject(new CardDeclined())],
    ["_OTHER", () => Promise.reject("just text")],
    ["discarded", async () => ({ type: "discarded", message: "gone" })],
    ["Named", async () => ({ type: "failed", kind: "error", name: "Named", message: "no" })],
    [undefined, async () => ({ type: "snoozed", delayMs: 1 })],
    [undefined, async () => ({ type: "succeeded" })],
  ];
  for (const [, handler] of ways) await Promise.allSettled([tracing.run({ name: "pay" }, handler)]);
  expect(spans("process pay").map(({ attributes }) => attributes["error.type"])).toEqual(
    ways.map(([type]) => type),
  );
});

test("HTTP trace headers reach a handler in a child of `evenkeel worker`, and bad ones cost no job", async () => {
  const { schema } = await openStore();
  const server = await serve(["--database-url", await postgresUrl(), "--schema", schema]);
  const module = new URL("./fixtures/handlers.ts", import.meta.url).pathname;
  const worker = evenkeel(["worker", module, "--url", server.grpcUrl]);
  const client = createClient({ url: server.grpcUrl });
  atTestEnd(() => client.close());
  const job = { name: "whereabouts", tenant: "acme" };
  const [traceId, parentId] = ["1f".repeat(16), "2e".repeat(8)];
  const traceparent = `00-${traceId}-${parentId}-01`;
  async function post(path, body, headers) {
    const response = await fetch(new URL(path, server.httpUrl), {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify(body),
    });
    const reply = await response.json();
    return Promise.all((reply.results ?? [reply]).map(({ id }) => client.result(id)));
  }

  const [single] = await post("/v1/jobs", job, { traceparent, tracestate: "vendor=1" });
  expect(single).toMatchObject({ traceId, parentId, state: "vendor=1" });
  expect(single.pid).not.toBe(worker.pid);

  const own = { ...job, trace: { traceparent: `00-${"3d".repeat(16)}-${parentId}-01` } };
  const badExtras = { traceparent, tracestate: "café", baggage: `a=${"b".repeat(9_000)}` };
  expect(await post("/v1/jobs/batch", { jobs: [job, own] }, badExtras)).toMatchObject([
    { traceId, state: null },
    { traceId: "3d".repeat(16) },
  ]);
  expect(await post("/v1/jobs", job, { traceparent: "né" })).toMatchObject([{ parentId: null }]);
});

test("something other than the API module is refused", () => {
  expect(() => openTelemetry(api.trace)).toThrow(/import \* as api/);
});
