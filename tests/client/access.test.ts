import { newRequestId } from "@evenkeel/core/kit";
import { restrictService } from "@evenkeel/core/service";
import { openStore } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { errorOf, intake, openClient, openService, serve, take, work } from "./routes.js";

const tokens = [
  { token: "admin-token", role: "admin" },
  { token: "client-token", role: "client" },
  { token: "bound-token", role: "client", tenants: ["a", "b"] },
];

async function openClients() {
  const store = await openStore();
  const { url } = await serve(openService(store), { tokens });
  const [admin, client, bound] = tokens.map(({ token }) => openClient({ url, token }));
  return { store, url, admin, client, bound };
}

const schedule = { key: "k", job: "x", cron: "0 0 * * *" };

it("every method has a rule for each role", async () => {
  const service = openService(await openStore());
  const methodsOf = (group, prefix = "") =>
    Object.entries(group).flatMap(([name, member]) =>
      typeof member === "function" ? [[prefix + name, member]] : methodsOf(member, `${name}.`),
    );
  async function forbiddenTo(grant) {
    const names = [];
    for (const [name, method] of methodsOf(restrictService(service, grant))) {
      if (name !== "close" && (await method().catch((error) => error))?.code === "forbidden")
        names.push(name);
    }
    return names.sort();
  }
  const all = methodsOf(service)
    .map(([name]) => name)
    .filter((name) => name !== "close");
  const adminOnly = [
    ...["delete", "jobTypes.list", "jobTypes.pause", "jobTypes.resume"],
    ...["jobs.delete", "processes.list", "queues.list", "queues.pause", "queues.resume"],
    ...["sinks.list", "tenants.delete", "tenants.set", "tiers.list", "tiers.set"],
  ];
  expect(await forbiddenTo({ role: "admin" })).toEqual([]);
  expect(await forbiddenTo({ role: "worker" })).toEqual(all.sort());
  expect(await forbiddenTo({ role: "client" })).toEqual(adminOnly);
  expect(await forbiddenTo({ role: "client", tenants: ["a"] })).toEqual(adminOnly);
});

it("a store or a service that has no job types says so", async () => {
  const store = { ...(await openStore()), jobTypes: undefined };
  const service = openService(store);
  for (const [lacking, client] of [
    ["store", openClient({ service })],
    ["service", openClient({ service: { ...service, jobTypes: undefined } })],
  ]) {
    expect(await errorOf(client.jobTypes.pause("x"))).toMatchObject({
      code: "invalid_config",
      message: expect.stringContaining(`This ${lacking} has no jobTypes`),
    });
  }
});

it("a missing or wrong token is refused, and an unbound client reaches every tenant", async () => {
  const { url, client } = await openClients();
  for (const token of [undefined, "wrong-token"]) {
    const stranger = openClient({ url, token });
    for (const error of await Promise.all([stranger.jobs.count(), stranger.events().next()].map(errorOf))) {
      expect(error.code).toBe("unauthenticated");
      expect(error.message).not.toContain("wrong-token");
    }
  }
  const { id } = await client.submit("x", null, { tenant: "z", lock: { key: "k", scope: "global" } });
  expect((await client.cancel(id)).state).toBe("cancelled");
});

it("a bound client gets the same error for another tenant's things as for none", async () => {
  const { admin, bound, store } = await openClients();
  const { id } = await admin.submit("x", null, { tenant: "z" });
  await admin.schedules.set({ ...schedule, tenant: "z" });
  await intake(store);
  const probe = async () => {
    const calls = [
      ...["status", "cancel", "retry", "result", "logs", "runNow"].map((method) => bound[method](id)),
      ...[bound.tenants.get("z"), bound.schedules.get("z", "k"), bound.schedules.delete("z", "k")],
      ...[bound.steps(id), bound.notify(id, "review")],
    ];
    return (await Promise.all(calls.map(errorOf))).map(({ code, message, field }) => ({
      code,
      message,
      field,
    }));
  };
  const hidden = await probe();
  expect(hidden.map(({ code }) => code)).toEqual(Array(11).fill("not_found"));
  expect((await admin.status(id)).state).toBe("ready");
  expect((await admin.schedules.get("z", "k")).key).toBe("k");

  await admin.tenants.delete("z");
  while ((await store.upkeep.purge()).more);
  expect(await probe()).toEqual(hidden);
  expect((await errorOf(admin.status(id))).message).toBe(hidden[0].message);
  expect((await errorOf(admin.tenants.get("z"))).message).toBe(hidden[6].message);
});

it("a bound client's lists, counts, changes and events cover its own tenants alone", async () => {
  const { admin, bound, store } = await openClients();
  const events = bound.events();
  await events.ready;
  const [foreign] = await admin.submitMany(["z", "a", "b"].map((tenant) => ({ job: "x", tenant })));
  for (const tenant of ["z", "a"]) await admin.schedules.set({ ...schedule, tenant });
  await intake(store);
  const tenantsOf = (items) => items.map(({ tenant, id }) => tenant ?? id).sort();

  expect(tenantsOf((await bound.jobs.list()).jobs)).toEqual(["a", "b"]);
  expect(tenantsOf((await bound.jobs.list({ tenant: ["z", "b"] })).jobs)).toEqual(["b"]);
  expect(tenantsOf((await bound.tenants.list()).tenants)).toEqual(["a", "b"]);
  expect(tenantsOf((await bound.schedules.list()).schedules)).toEqual(["a"]);
  expect(await bound.jobs.list({ tenant: "z" })).toEqual({ jobs: [], next: null });
  expect(await bound.tenants.list({ ids: ["z"] })).toEqual({ tenants: [], next: null });
  expect(await bound.schedules.list({ tenant: "z" })).toEqual({ schedules: [], next: null });
  expect([await bound.jobs.count(), await bound.jobs.count({ tenant: "z" })]).toEqual([2, 0]);

  expect((await bound.jobs.cancel({ tenant: "z" })).count).toBe(0);
  expect((await bound.jobs.cancel({}, { all: true })).count).toBe(2);
  expect((await admin.status(foreign.id)).state).toBe("ready");
  await admin.cancel(foreign.id);
  expect((await bound.jobs.retry({ state: "cancelled" })).count).toBe(2);
  expect(tenantsOf(await take(events, 6))).toEqual(["a", "a", "a", "b", "b", "b"]);
});

it("a bound client cannot act for another tenant, use a global key or change its tier", async () => {
  const { admin, bound } = await openClients();
  const global = { key: "k", scope: "global" };
  const calls = [
    bound.submit("x", null, { tenant: "z" }),
    bound.submitMany(["a", "z"].map((tenant) => ({ job: "x", tenant }))),
    bound.submit("x", null, { tenant: "a", lock: global }),
    bound.submit("x", null, { tenant: "a", concurrency: { ...global, limit: 1 } }),
    bound.schedules.set({ ...schedule, tenant: "z" }),
    bound.schedules.set({ ...schedule, tenant: "a", lock: global }),
    bound.events({ tenant: "z" }).next(),
    bound.tenants.set("a", { tier: "diamond" }),
  ];
  for (const error of await Promise.all(calls.map(errorOf))) expect(error.code).toBe("forbidden");
  expect(await admin.jobs.count()).toBe(0);
  expect((await admin.schedules.list()).schedules).toEqual([]);
});

it("a reason names a lock's holder to a bound client only when the holder is its own", async () => {
  const { admin, bound, store } = await openClients();
  const submit = async (tenant, key) =>
    (await admin.submit("x", null, { tenant, lock: { key, scope: "global" } })).id;
  const [foreign, own] = [await submit("z", "k1"), await submit("b", "k2")];
  await work(store);
  const [behindForeign, behindOwn] = [await submit("a", "k1"), await submit("a", "k2")];
  await work(store);

  expect((await admin.status(behindForeign)).reason.jobId).toBe(foreign);
  expect((await bound.status(behindOwn)).reason.jobId).toBe(own);
  await admin.cancel(behindOwn);
  const events = [];
  for await (const event of bound.events({ after: "0" }))
    if (events.push(event) && event.state === "cancelled") break;
  const seen = JSON.stringify([await bound.status(behindForeign), await bound.jobs.list(), events]);
  expect(seen).toContain("lock_held");
  expect(seen).not.toContain(foreign);
});

it("G6: a bound client's repeat adds no job, and its request id never leads to another's", async () => {
  const service = openService(await openStore());
  const bound = restrictService(service, { role: "client", tenants: ["a"] });
  const requestId = newRequestId();
  const [foreign] = await service.submit([{ name: "x", tenant: "z" }], { requestId });
  const own = await bound.submit([{ name: "x", tenant: "a" }], { requestId });
  expect(own[0].id).not.toBe(foreign.id);
  expect(await bound.submit([{ name: "x", tenant: "a" }], { requestId })).toEqual(own);
  expect(await service.jobs.count()).toBe(2);
  expect((await errorOf(bound.jobs.cancel({}))).field).toBe("all");
});
