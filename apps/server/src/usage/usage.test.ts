import { until } from "@evenkeel/test-support";
import { defineJob, handle } from "@evenkeel/worker";
import { expect, test } from "vitest";
import { openHttp } from "../fixtures/http.js";
import { runHere } from "../fixtures/in-process.js";

const tenants = ["\t=1", " +1", "-1", "=cmd|' /C calc'!A0", "@SUM(1,2)", "a;=1", 'say "hi"\n'];
const cells = ['"\'\t=1"', "' +1", "'-1", "'=cmd|' /C calc'!A0", '"\'@SUM(1,2)"', '"a;=1"', '"say ""hi""\n"'];

test("usage is a table, JSON or CSV with every page, and a bound token sees only its own", async () => {
  const tokens = [
    { token: "admin-token", role: "admin" },
    { token: "bound-token", role: "client", tenants: ["-1", "idle"] },
  ];
  const { call, dispatcher, work } = await openHttp({ tokens });
  const [admin, bound] = tokens.map(
    ({ token }) =>
      (path) =>
        call(`GET /v1/${path}`, undefined, { authorization: `Bearer ${token}` }),
  );
  await dispatcher.service.submit(tenants.map((tenant) => ({ name: "x", tenant })));
  await work([handle(defineJob("x"), () => {})]);
  await until(async () => (await admin("usage?by=")).json.rows[0]?.succeeded === tenants.length);

  const csv = await admin("usage?format=csv&limit=2");
  expect(csv.headers).toMatchObject({ "content-type": "text/csv; charset=utf-8" });
  expect(csv.text.replaceAll(/(,[\d.]+){3}\r\n/g, "\r\n").split("\r\n")).toEqual([
    "tenant,attempts,succeeded,failed,slotMs,cpuMs,costMs",
    ...cells.map((cell) => `${cell},1,1,0`),
    "",
  ]);
  expect((await admin("usage?format=csv&by=month,size&name=none")).text).toMatch(
    /^month,size,attempts.*\r\n$/,
  );
  expect((await admin("usage?format=csv&by=week")).json).toMatchObject({ status: 400, field: "by" });
  expect((await admin("usage?format=xml")).json).toMatchObject({ status: 400, field: "format" });

  expect((await bound("usage")).json.rows).toMatchObject([{ tenant: "-1" }]);
  expect((await bound("usage?by=name")).json.rows).toMatchObject([{ attempts: 1 }]);
  expect((await bound("usage?tenant=a;%3D1")).json.rows).toEqual([]);
  expect((await bound("history?by=lane")).json.totals).toMatchObject([{ finished: 1 }]);
  expect((await bound("history?by=tenant")).json.totals).toMatchObject([{ tenant: "-1" }]);
  expect((await bound("history?tenant=a;%3D1")).status).toBe(403);

  const { url } = await dispatcher.listen({ port: 0 });
  const run = (line) => runHere(...line.split(" "), "--url", url);
  expect((await run("usage --csv")).stdout).toBe(csv.text);
  expect(JSON.parse((await run("usage --format json")).stdout)).toEqual((await admin("usage")).json);
  expect((await run("usage --by day,name")).stdout).toMatch(
    /^DAY +NAME +ATTEMPTS .*\n[\d-]{10} +x +7 +7 +0 /,
  );
  expect((await run("usage --limit 1")).stderr).toContain("There is more: --after");
  expect((await run("history --by lane")).stdout).toMatch(/^total +default +sm +\d+ +\d+ +7 +0 /m);
  expect(await run("usage --time-zone Paris")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"Paris"'),
  });
  await run("tenants delete a;=1 --delete-usage");
  expect((await admin("usage?by=")).json.rows).toMatchObject([{ attempts: 6 }]);
});
