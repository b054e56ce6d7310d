import { once } from "node:events";
import { connect } from "node:net";
import { limits } from "@evenkeel/core";
import { until } from "@evenkeel/test-support";
import { defineJob, handle } from "@evenkeel/worker";
import { expect, test } from "vitest";
import { openHttp, readBlocks } from "../fixtures/http.js";
import { JobEvent } from "./reply-schemas.js";

async function take(response, count) {
  const events = [];
  for await (const { id, data } of readBlocks(response)) {
    if (data === undefined) continue;
    expect(JobEvent.parse(JSON.parse(data))).toEqual({ ...JSON.parse(data), id });
    if (events.push(JSON.parse(data)) === count) break;
  }
  return events;
}

test("G7: a stream gives one tenant's events in order, and Last-Event-ID resumes it with no gap", async () => {
  const { call, url, work } = await openHttp();
  await work([handle(defineJob("a"), async () => {})]);
  const tenant = "acme\n\ndata: forged";
  const path = `${url}/v1/events?tenant=${encodeURIComponent(tenant)}`;
  const live = await fetch(path);
  await call("POST /v1/jobs/batch", { jobs: ["other", tenant].map((tenant) => ({ name: "a", tenant })) });

  const [first] = await take(live, 1);
  const rest = await take(await fetch(`${path}&after=0`, { headers: { "last-event-id": first.id } }), 2);
  expect([first, ...rest]).toMatchObject(
    ["ready", "running", "succeeded"].map((state, index) => ({ tenant, state, seq: index + 1 })),
  );
});

test("a quiet stream's keep-alives move its cursor past other tenants' events", async () => {
  const { call, url } = await openHttp({ eventTimings: { keepAliveMs: 20, stallMs: 30_000 } });
  const blocks = readBlocks(await fetch(`${url}/v1/events?tenant=quiet`));
  expect((await blocks.next()).value).toEqual({ "": "keep-alive", id: "0" });
  await call("POST /v1/jobs", { name: "a", tenant: "other" });
  for await (const block of blocks)
    if (block.id !== "0") return expect(block).toEqual({ "": "keep-alive", id: "1" });
  expect.unreachable();
});

test("an expired cursor is an error before the stream begins", async () => {
  const { call, store } = await openHttp();
  await call("POST /v1/jobs", { name: "a", tenant: "acme" });
  await until(async () => (await store.outbox.bounds()).latest !== "0");
  await store.advanceClock(1_000);
  await store.upkeep.retain({ succeeded: 0, cancelled: 0, failed: 0, events: 0 });
  expect(await call("GET /v1/events?after=0")).toMatchObject({
    status: 410,
    json: { code: "cursor_expired" },
  });
});

test("a reader that takes nothing is dropped, with at most one batch held for it", async () => {
  const { app, call, url } = await openHttp({ eventTimings: { keepAliveMs: 15_000, stallMs: 300 } });
  const accepted = once(app.server, "connection");
  const reader = connect(Number(new URL(url).port), "127.0.0.1").pause();
  reader.write("GET /v1/events?after=0 HTTP/1.1\r\nHost: localhost\r\n\r\n");
  const [socket] = await accepted;

  // Control characters are six bytes each in JSON, so a few thousand events fill the kernel's buffers.
  const long = "\u0001".repeat(255);
  await call("POST /v1/jobs/batch", { jobs: Array(4_000).fill({ name: long, tenant: long, queue: long }) });
  let mostHeld = 0;
  await until(() => {
    mostHeld = Math.max(mostHeld, socket.writableLength);
    return socket.destroyed;
  });
  expect(mostHeld).toBeLessThan(limits.pageSize * 5_000);
  reader.destroy();
});

test("a stop ends streams and waits at once", async () => {
  const { app, call, url } = await openHttp();
  const { json } = await call("POST /v1/jobs", { name: "a", tenant: "acme" });
  const stream = await fetch(`${url}/v1/events`);
  const arrived = once(app.server, "request");
  const waiting = call(`GET /v1/jobs/${json.id}/result?timeout=1h`);
  await arrived;
  await app.close();
  expect(await waiting).toMatchObject({ status: 503, json: { code: "unavailable" } });
  expect(await stream.text()).toContain(": keep-alive");
});
