import { readFileSync } from "node:fs";
import { createClient } from "@evenkeel/client";
import { atTestEnd, openStore, postgresUrl, repositoryRoot, uniqueName, until } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { createRole } from "../../packages/store-postgres/src/fixtures/roles.js";
import { openSession, range, startStack } from "./stack.js";

const guide = readFileSync(`${repositoryRoot}/docs/production.md`, "utf8");
const [section] = /### Roles and grants.*?\n### /s.exec(guide);
const [createSchema, ...grants] = [...section.matchAll(/```sql\n(.*?)```/gs)].map(([, sql]) => sql);

it("the guide's grants let one role serve and another only submit, and cover a later table", async () => {
  const schema = uniqueName("granted");
  const roles = { owner: await createRole(), runtime: await createRole(), submitter: await createRole() };
  const named = (sql) =>
    sql.replace(/\bevenkeel_(\w+)/g, (_, role) => roles[role].name).replace(/\bevenkeel\b/g, schema);
  const open = (role) => openStore({ connectionString: roles[role].url, schema });
  await (await openSession(postgresUrl())).query(named(createSchema));
  await open("owner");
  const owner = await openSession(roles.owner.url);
  await owner.query(named(`${grants.join("")} create table evenkeel.later (id serial)`));

  const { store, client, logged, runJobs } = await startStack({
    connectionString: roles.runtime.url,
    schema,
  });
  await client.tenants.set("acme", { maxBacklog: 100 });
  expect(await runJobs(5, { lock: "account" })).toEqual(range(5));
  await store.upkeep.retain({ succeeded: 0, cancelled: 0, failed: 0, events: 0 });
  await client.tenants.set("gone", {});
  await client.tenants.delete("gone");
  expect((await store.insight.diagnose()).filter(({ level }) => level === "fail")).toEqual([]);
  await (await openSession(roles.runtime.url)).query(named("insert into evenkeel.later default values"));

  const application = createClient({ store: await open("submitter") });
  atTestEnd(() => application.close());
  const tx = await openSession(roles.submitter.url);
  const queueingLock = { key: "q", onConflict: "replace" };
  const submit = (input, options) => application.submit("quick", input, { tenant: "acme", ...options });
  await tx.query("begin");
  const { id } = await submit("first", { queueingLock, idempotencyKey: "a", tx });
  expect(await submit("second", { queueingLock, idempotencyKey: "b", tx })).toEqual({
    id,
    outcome: "replaced",
  });
  await tx.query("commit");
  expect(await application.result(id, { timeout: "30s" })).toBe("second");
  await submit(null, { queueingLock, delay: "1h" });
  const waiting = await submit(null, { queueingLock, delay: "1h" });
  await until(() => application.status(waiting.id));

  await expect(application.cancel(waiting.id)).rejects.toMatchObject({
    code: "invalid_config",
    message: expect.stringContaining("GRANT"),
  });
  await tx.query(named("select from evenkeel.later"));
  await expect(tx.query(named("select from evenkeel.leaders"))).rejects.toMatchObject({ code: "42501" });
  expect(logged.filter((line) => line.includes("failed"))).toEqual([]);
});
