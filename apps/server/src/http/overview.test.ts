import { expect, test } from "vitest";
import { openHttp } from "../fixtures/http.js";

const tokens = [
  { token: "admin", role: "admin" },
  { token: "bound", role: "client", tenants: ["acme"] },
];

async function open() {
  const { call } = await openHttp({ tokens });
  const as = (token) => (line, body?) => call(line, body, { authorization: `Bearer ${token}` });
  return { admin: as("admin"), bound: as("bound") };
}

test("a bound token finds only its own tenants and schedules in the overview", async () => {
  const { admin, bound } = await open();
  for (const id of ["acme", "acme-rival"])
    await admin(`PUT /v1/tenants/${id}/schedules/k`, { name: "a", cron: "0 0 1 1 *" });
  expect((await bound("GET /v1/me")).json).toMatchObject({ role: "client", tenants: ["acme"] });
  expect((await admin("GET /v1/overview/tenants?search=acme")).json.total).toBe(2);
  expect((await bound("GET /v1/overview/tenants?search=acme")).json).toMatchObject({
    tenants: [{ id: "acme" }],
    total: 1,
  });
  expect((await bound("GET /v1/overview/tenants/acme-rival")).status).toBe(404);
  expect((await bound("GET /v1/overview/schedules")).json.schedules).toMatchObject([{ tenant: "acme" }]);
});

test("ifMissing=refuse creates nothing, and a bad parameter is refused by name", async () => {
  const { admin } = await open();
  expect((await admin("PATCH /v1/tenants/acme?ifMissing=refuse", { cap: 1 })).status).toBe(404);
  const schedule = { name: "a", cron: "0 0 1 1 *" };
  expect((await admin("PUT /v1/tenants/acme/schedules/k?ifMissing=refuse", schedule)).status).toBe(404);
  expect((await admin("GET /v1/overview/tenants")).json.total).toBe(0);
  for (const query of [
    "tenants?order=size",
    "tenants?search=%00",
    "workers?offset=-1",
    "workers?limit=x",
    "failures?within=soon",
    "shares?size=xl",
    "shares?from=yesterday",
  ]) {
    const { status, json } = await admin(`GET /v1/overview/${query}`);
    expect([status, json.field], query).toEqual([400, /\?(\w+)/.exec(query)[1]]);
  }
});
