import { readFileSync } from "node:fs";
import { atTestEnd, postgresUrl, uniqueName, until } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { blocksAnother, createHarness, newJob, openHarness, session } from "../fixtures/sessions.js";
import { createPostgresStore } from "../index.js";
import { connect } from "../options.js";
import { dumpSchema } from "./fixtures/dump-schema.js";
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

it("schema.sql is what the migrations build (update it with vitest -u)", async () => {
  const h = await openHarness();
  await expect(await dumpSchema(await session(), h.schema)).toMatchFileSnapshot("../../schema.sql");
});

it("data that release 0.1 stored, with jobs in every state, opens and runs to the end", async () => {
  const { stores, schema, sql } = await openEmpty();
  const { driver } = connect({ connectionString: postgresUrl(), schema });
  atTestEnd(() => driver.close());
  const stored = JSON.parse(readFileSync(new URL("fixtures/stored-0.1.json", import.meta.url), "utf8"));
  await migrate(
    driver,
    schema,
    migrations.filter(({ name }) => stored.migrations.includes(name)),
  );
  await sql.query(`set search_path = "${schema}"`);
  for (const [table, rows] of Object.entries(stored.tables)) {
    await sql.query(`delete from ${table}`);
    const insert = `insert into ${table} overriding system value select * from json_populate_recordset(null::${table}, $1)`;
    await sql.query(insert, [JSON.stringify(rows)]);
  }
  // What pg_dump does for sequences, and what a restore on the same server would not need.
  await sql.query(`
    update arrivals set xid = pg_current_xact_id();
    select setval(pg_get_serial_sequence('arrivals', 'id'), 1000), setval(pg_get_serial_sequence('replacements', 'id'), 1000)`);
  await sql.query("update clock set offset_ms = $1::float8 - now_ms() + offset_ms", [stored.atMs]);

  await stores[0].migrate();
  const h = createHarness(stores[0]);
  const { jobs } = await h.store.jobs.list({}, { limit: 100, order: "oldest" });
  expect(JSON.parse(JSON.stringify({ jobs, events: await h.events() }))).toMatchObject(stored.reads);
  expect(await h.add({ idempotencyKey: "kept" })).toBe(jobs[0].id);
  expect(await h.store.sinks.claim("webhook", "next", 1_000)).toEqual({ cursor: "2", memo: "memo" });

  await h.store.tenants.set("paused", { paused: false });
  await h.store.advanceClock(86_400_000);
  expect(await h.store.schedules.fire()).toMatchObject({ fired: 1 });
  expect(await h.store.rounds.reap()).toMatchObject({ reaped: 1 });
  await h.store.advanceClock(86_400_000);
  for (let started = await h.start(); started.length > 0; started = await h.start()) await h.finish(started);
  expect(await h.store.jobs.count({ states: ["succeeded", "failed", "cancelled"] })).toBe(jobs.length + 1);
  expect(await h.store.queues.list()).toMatchObject([{ scheduled: 0, ready: 0, blocked: 0, running: 0 }]);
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
