import { once } from "node:events";
import { connect } from "node:net";
import { Readable } from "node:stream";
import { limits } from "@evenkeel/core";
import { expect, test } from "vitest";
import { openHttp } from "../fixtures/http.js";
import { bodyLimits, createBodyReader } from "./body.js";

const job = { name: "a", tenant: "acme" };
const withInput = (text) => `{"name":"a","tenant":"acme","input":${text}}`;

const refusals = [
  ["POST /v1/jobs", "{", 400, "not valid JSON"],
  ["POST /v1/jobs", undefined, 400, "is empty"],
  ["POST /v1/jobs", "null", 400, "must be an object"],
  ["POST /v1/jobs", { name: "a" }, 400, "tenant must be"],
  ["POST /v1/jobs", { ...job, size: "xl" }, 400, "size must be"],
  ["POST /v1/jobs", { ...job, inptu: 1 }, 400, 'Did you mean "input"?'],
  ["POST /v1/jobs", { ...job, inputJson: "1" }, 400, "Unknown option"],
  ["POST /v1/jobs", { ...job, estCost: -1 }, 400, "estCost must be"],
  ["POST /v1/jobs", { ...job, runAt: "2027-02-30T00:00:00Z" }, 400, "runAt"],
  ["POST /v1/jobs", { ...job, lock: "a\0" }, 400, "lock must be"],
  ["POST /v1/jobs", '{"name":"a","__proto__":{"tenant":"acme"}}', 400, "Unknown option"],
  ["POST /v1/jobs", withInput("9007199254740993"), 400, "input is a number"],
  ["POST /v1/jobs", withInput("[1e999]"), 400, "input[0] is a number"],
  ["POST /v1/jobs", Buffer.from(withInput('"é"'), "latin1"), 400, "not valid UTF-8"],
  ["POST /v1/jobs", withInput("[".repeat(65) + "]".repeat(65)), 413, "input is nested"],
  ["POST /v1/jobs", { ...job, input: "x".repeat(limits.inputBytes) }, 413, "input is over"],
  ["POST /v1/jobs", " ".repeat(bodyLimits.job + 1), 413, "request body is over"],
  [
    "POST /v1/jobs",
    " ".repeat(bodyLimits.job + 1),
    413,
    "request body is over",
    { "transfer-encoding": "chunked" },
  ],
  ["POST /v1/jobs", job, 415, "Content-Type", { "content-type": "text/plain" }],
  ["POST /v1/jobs", job, 415, "", { "content-type": "nonsense" }],
  ["POST /v1/jobs/batch", { jobs: [job, { ...job, priority: 0.5 }] }, 400, "jobs[1]: priority"],
  ["POST /v1/jobs/batch", { jobs: Array(limits.batchJobs + 1).fill(job) }, 413, "Split it"],
  ["POST /v1/jobs/cancel", {}, 400, "all"],
  ["POST /v1/jobs/cancel?dryRun=true", { all: true }, 400, "Unknown option"],
  ["POST /v1/jobs/x/cancel", { dryRun: true }, 400, "Unknown option"],
  ["GET /v1/jobs?tenat=acme", undefined, 400, 'Did you mean "tenant"?'],
  ["GET /v1/jobs?tenant=a&tenant=b", undefined, 400, "tenant appears twice"],
  ["GET /v1/jobs?tenant=", undefined, 400, "tenant must be"],
  ["GET /v1/jobs?tenant=%E9", undefined, 400, "percent-encoded"],
  ["GET /v1/jobs?limit=ten", undefined, 400, "limit must be"],
  ["GET /v1/jobs?state=done", undefined, 400, "state"],
  ["GET /v1/shares?size=xl", undefined, 400, "size must be"],
  ["GET /v1/tenants/%E9", undefined, 400, "percent-encoded"],
  [`GET /v1/tenants/${"x".repeat(256)}`, undefined, 400, "at most 255 bytes"],
  [`GET /v1/tenants/${"x".repeat(20_000)}`, undefined, 431, "too long"],
  ["PATCH /v1/tenants/acme", { tier: "platinum" }, 400, "tier"],
  ["PUT /v1/tenants/acme/schedules/k", { name: "a", cron: "* * *" }, 400, "cron"],
  ["GET /v1/jobs/nothing", undefined, 404, "nothing"],
  ["PUT /v1/nothing", "{", 404, "no route"],
];

test("bad input gets a problem that names its cause, and nothing is stored", async () => {
  const { call } = await openHttp();
  for (const [line, body, status, cause, headers] of refusals) {
    const reply = await call(line, body, headers);
    expect(
      { status: reply.status, type: reply.headers["content-type"], json: reply.json },
      line.slice(0, 60),
    ).toEqual({
      status,
      type: expect.stringMatching(/^application\/problem\+json/),
      json: expect.objectContaining({
        status,
        code: expect.any(String),
        detail: expect.stringContaining(cause),
      }),
    });
  }
  expect((await call("GET /v1/jobs/count")).json).toEqual({ count: 0 });
});

test("an input comes back exactly as it was sent", async () => {
  const { call } = await openHttp();
  const deepest = "[".repeat(64) + "]".repeat(64);
  for (const text of [
    '{"z":-0,"__proto__":{"constructor":1},"a":"\\u0000\\ud800😀"}',
    "null",
    '""',
    deepest,
  ]) {
    const { json } = await call("POST /v1/jobs", `\uFEFF${withInput(text)}\r\n`);
    expect((await call(`GET /v1/jobs/${json.id}`)).text).toContain(`"input":${text},`);
  }
});

test("ids in paths may hold slashes and be 255 bytes long", async () => {
  const { call } = await openHttp();
  for (const id of ["org/team/../a?b#c%2F;d e", "é".repeat(127).concat("/")]) {
    const path = `/v1/tenants/${encodeURIComponent(id)}/schedules/${encodeURIComponent(id)}`;
    await call(`PUT ${path}`, { name: "a", cron: "0 0 * * *" });
    expect((await call(`GET ${path}`)).json).toMatchObject({ tenant: id, key: id });
  }
});

test("bytes that are not HTTP get a problem too", async () => {
  const { url } = await openHttp();
  const socket = connect(Number(new URL(url).port), "127.0.0.1").end("hello\r\n\r\n");
  expect(String(await once(socket, "data"))).toMatch(/^HTTP\/1.1 400 .*problem\+json.*"invalid_input"/s);
});

test("bodies share one budget, and give it back when they are answered", async () => {
  const withBody = createBodyReader(10);
  const headers = { "content-length": "6", "content-type": "application/json" };
  const read = (use) =>
    withBody(Object.assign(Readable.from([Buffer.from('"four"')]), { headers }), 100, use);
  await read(() => expect(read(String)).rejects.toMatchObject({ code: "unavailable" }));
  expect(await read(String)).toBe("four");
});
