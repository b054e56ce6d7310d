import { atTestEnd, postgresUrl, uniqueName, until } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { blocksAnother, newJob, openHarness, session } from "../fixtures/sessions.js";
import { createPostgresStore } from "../index.js";
import { connect } from "../options.js";
import { dumpSchema } from "./fixtures/dump-schema.js";
import { expectUnhurriedMigrations } from "./fixtures/unhurried.js";
import { migrate } from "./migrate.js";
import { migrations } from "./migrations.js";

async function openEmpty(count = 1) {
  const schema = uniqueName("Odd-name");
  const sql = await session();
  const stores = Array.from({ length: count }, () =>
    createPostgresStore({ connectionString: postgresUrl(), schema }),
  );
  atTestEnd(async () => {
    await Promise.all(stores.map((store) => store.close()));
    await sql.query(`drop schema if exists "${schema}" cascade`);
  });
  return { schema, stores, sql };
}

function migrateWith(schema, more) {
  const { driver } = connect({ connectionString: postgresUrl(), schema });
  atTestEnd(() => driver.close());
  return migrate(driver, schema, [...migrations, ...more]);
}

it("ten stores that migrate at once, each on its own connections, apply every migration once", async () => {
  const { stores } = await openEmpty(10);
  const results = await Promise.all(stores.map((store) => store.migrate()));
  expect(results.flatMap(({ applied }) => applied).sort()).toEqual(migrations.map(({ name }) => name));
  await stores[0].check();
});

it("a schema that is missing, older or newer is refused, with the remedy", async () => {
  const { stores, schema, sql } = await openEmpty();
  const [store] = stores;
  const mismatch = (text) => ({ code: "schema_mismatch", message: expect.stringContaining(text) });
  const calls = [
    store.check,
    () => store.submits.submit([newJob()]),
    () => store.submits.submit([newJob()], { tx: sql }),
    store.queues.list,
  ];
  for (const call of calls) await expect(call()).rejects.toMatchObject(mismatch("evenkeel migrate"));

  await store.migrate();
  const last = migrations.at(-1).name;
  await sql.query(`delete from "${schema}".evenkeel_migrations where name = $1`, [last]);
  await expect(store.check()).rejects.toMatchObject(mismatch(`it lacks ${last}`));
  await sql.query(`insert into "${schema}".evenkeel_migrations values ('999-future')`);
  for (const call of [store.check, store.migrate])
    await expect(call()).rejects.toMatchObject(mismatch("Upgrade Evenkeel"));
});

it.each([
  { name: "900-column", sql: "alter table evenkeel.jobs add column added text;" },
  { name: "900-index", index: "jobs_by_name", on: "evenkeel.jobs (name)" },
])("G8: while $name waits for an open transaction, submits go on", async (migration) => {
  const h = await openHarness();
  const tx = await session("begin");
  await h.store.submits.submit([newJob()], { tx });
  const migrating = Promise.all([migrateWith(h.schema, [migration]), migrateWith(h.schema, [migration])]);
  await until(() => blocksAnother(tx));
  await h.add();
  await tx.query("commit");
  expect((await migrating).flatMap(({ applied }) => applied)).toEqual([migration.name]);
  expect(await dumpSchema(tx, h.schema)).toMatch(/added text|jobs_by_name/);
});

it("an index is built free of the role's timeouts", async () => {
  const h = await openHarness();
  await expectUnhurriedMigrations(h.schema, postgresUrl(), ["statement_timeout", "lock_timeout"]);
});

it("a running store is fenced out by a migration that does not allow older code, and goes on beside one that does", async () => {
  const h = await openHarness();
  const harmless = { name: "900-note", sql: "comment on table evenkeel.jobs is 'x';", allowsOlderCode: true };
  await h.store.schedules.set({
    ...{ tenant: "acme", key: "k", cron: "* * * * *", timeZone: "UTC", missed: "once", overlap: "allow" },
    job: newJob(),
  });
  await h.addMany(2);
  await migrateWith(h.schema, [harmless]);
  await h.store.check();
  expect(await h.start(1)).toHaveLength(1);

  await migrateWith(h.schema, [
    harmless,
    { name: "901-rule", sql: "comment on table evenkeel.jobs is 'y';" },
  ]);
  await h.store.advanceClock(60_000);
  const id = await h.add();
  for (const call of [h.store.check, h.start, h.store.schedules.fire, () => h.store.changes.cancel([id])]) {
    await expect(call()).rejects.toMatchObject({
      code: "schema_mismatch",
      message: expect.stringContaining("Upgrade Evenkeel"),
    });
  }
  expect(await h.store.jobs.count({ states: ["ready"] })).toBe(2);
});

it("schema.sql is what the migrations build (update it with vitest -u)", async () => {
  const h = await openHarness();
  await expect(await dumpSchema(await session(), h.schema)).toMatchFileSnapshot("../../schema.sql");
});

it("a database that cannot store all text is refused, with the remedy", async () => {
  const name = uniqueName("latin");
  const sql = await session();
  await sql.query(`create database "${name}" template template0 encoding 'LATIN1' locale 'C'`);
  const url = new URL(postgresUrl());
  url.pathname = name;
  const store = createPostgresStore({ connectionString: url.href });
  atTestEnd(async () => {
    await store.close();
    await sql.query(`drop database "${name}" with (force)`);
  });
  for (const call of [store.migrate, store.check]) {
    await expect(call()).rejects.toMatchObject({ message: expect.stringMatching(/LATIN1.*UTF8/) });
  }
});
