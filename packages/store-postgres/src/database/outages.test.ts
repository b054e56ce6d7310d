import { type PostgresServer, startPostgres, until } from "@evenkeel/test-support";
import { afterAll, beforeAll, expect, it } from "vitest";
import { idsOf, openHarness, session } from "../fixtures/sessions.js";

let server: PostgresServer;
beforeAll(async () => {
  server = await startPostgres();
});
afterAll(() => server.stop());

const eventually = (call) => until(() => call().catch(() => false));

it.each([
  ["a crash", () => server.restart({ immediate: true })],
  [
    "its backends are killed",
    () =>
      session(
        "select pg_terminate_backend(pid, 9000) from pg_stat_activity where application_name = 'evenkeel'",
        server.url,
      ),
  ],
])("G1: after %s the store goes on, wake-ups included, with two lines of log", async (_, fault) => {
  const h = await openHarness({ connectionString: server.url });
  let heard = 0;
  h.store.wakeups.subscribe("cancel", () => heard++);
  await until(() => heard > 0);
  const id = await h.add();
  await h.intake();

  await fault();
  expect(idsOf(await eventually(h.start))).toEqual([id]);
  await until(() => h.logged.length > 1);
  expect(h.logged).toEqual(["Wake-ups are not heard, so polling takes over", "Wake-ups are heard again"]);
  const before = heard;
  (await openHarness({ connectionString: server.url, schema: h.schema })).store.wakeups.publish("cancel");
  await until(() => heard > before);
});

it("a read-only database refuses writes, and connections that met it are not kept", async () => {
  const admin = await session("create database frozen", server.url);
  const connectionString = server.url.replace(/postgres$/, "frozen");
  const writer = await openHarness({ connectionString });
  const id = await writer.add();
  await admin.query("alter database frozen set default_transaction_read_only = on");
  const h = await openHarness({ connectionString, schema: writer.schema });
  expect(await h.stateOf(id)).toBe("ready");
  expect(await h.store.insight.diagnose()).toMatchObject([
    { level: "fail", message: expect.stringContaining("read-only") },
  ]);
  for (const call of [h.add, h.start]) {
    await expect(call()).rejects.toMatchObject({
      code: "unavailable",
      message: expect.stringContaining("read-only"),
    });
  }
  // This reaches new sessions only.
  await admin.query("alter database frozen reset default_transaction_read_only");
  const next = await h.add();
  expect(idsOf(await h.start())).toEqual([id, next]);
});

it("diagnose names the session that holds an old snapshot", async () => {
  const h = await openHarness({ connectionString: server.url });
  expect((await h.store.insight.diagnose()).filter(({ level }) => level !== "ok")).toEqual([]);
  const holder = await session(
    "begin isolation level repeatable read; set application_name = 'export'; select 1",
    server.url,
  );
  await session(
    "do $$ begin for n in 1 .. 10001 loop perform pg_current_xact_id(); commit; end loop; end $$",
    server.url,
  );
  expect(await h.store.insight.diagnose()).toContainEqual({
    check: "snapshots",
    level: "warn",
    message: expect.stringContaining(`session ${holder.processID} (user "postgres", application "export"`),
  });
});
