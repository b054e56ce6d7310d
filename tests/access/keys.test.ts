import { openStore } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { errorOf, openClient, openService, serve, work } from "../client/routes.js";

test("a token that is bound to tenants sees, changes and uses no global key and no other tenant's", async () => {
  const store = await openStore();
  const tokens = [
    { token: "admin-token", role: "admin" },
    { token: "bound-token", role: "client", tenants: ["acme"] },
  ];
  const { url } = await serve(openService(store), { tokens });
  const [admin, bound] = tokens.map(({ token }) => openClient({ url, token }));
  const own = { key: "k", limit: 5, per: "1h" };
  const shared = { ...own, scope: "global" };
  for (const tenant of ["acme", "rival"]) await admin.submit("job", 1, { tenant, rateLimits: [own, shared] });
  await work(store);
  const before = await admin.keys.list();
  expect(before.keys).toHaveLength(3);

  expect((await bound.keys.list()).keys).toMatchObject([{ tenant: "acme", tenants: [{ tenant: "acme" }] }]);
  for (const filter of [{ scope: "global" }, { tenant: "rival" }])
    expect((await bound.keys.list(filter)).keys).toEqual([]);
  for (const which of [{}, { tenant: null }, { scope: "global", kind: "rate" }, { tenant: "rival" }]) {
    expect((await errorOf(bound.keys.get("k", which))).code).toBe("not_found");
    const changes = [
      bound.keys.pause("k", which),
      bound.keys.resume("k", which),
      bound.keys.set("k", { ...which, limit: 1 }),
    ];
    for (const error of await Promise.all(changes.map(errorOf))) expect(error.code).toBe("forbidden");
  }
  expect(await admin.keys.list()).toEqual(before);

  const concurrency = [
    { key: "a", limit: 1 },
    { key: "b", limit: 1, scope: "global" },
  ];
  for (const [option, list] of Object.entries({ rateLimits: [own, shared], concurrency })) {
    const job = { tenant: "acme", [option]: list };
    const calls = [
      bound.submit("job", 1, job),
      bound.schedules.set({ ...job, job: "job", key: "s", cron: "0 0 * * *" }),
    ];
    for (const error of await Promise.all(calls.map(errorOf)))
      expect(error).toMatchObject({ code: "forbidden", field: `${option}[1].scope` });
  }
  expect(await bound.keys.pause("k", { tenant: "acme" })).toMatchObject({ paused: true });
  expect(await bound.keys.set("k", { tenant: "acme", limit: 9 })).toMatchObject({ limit: 9 });
});
