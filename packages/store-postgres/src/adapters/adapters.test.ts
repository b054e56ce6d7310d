import { execFile } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { inspect, promisify } from "node:util";
import { atTestEnd, postgresUrl, temporaryFolder } from "@evenkeel/test-support";
import { PrismaPg } from "@prisma/adapter-pg";
import { sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/node-postgres";
import knex from "knex";
import { CamelCasePlugin, Kysely, ParseJSONResultsPlugin, PostgresDialect } from "kysely";
import pg from "pg";
import { expect, it } from "vitest";
import { newJob, only, openHarness } from "../fixtures/sessions.js";
import { fromDrizzle, fromKnex, fromKysely, fromPrisma } from "../index.js";

/** Each resolves to a function that runs `work` in one of that library's transactions. */
const libraries = {
  async Drizzle() {
    const db = drizzle(postgresUrl());
    atTestEnd(() => db.$client.end());
    return (work) => db.transaction((tx) => work(fromDrizzle(tx, sql)));
  },
  async Kysely() {
    const db = new Kysely({
      dialect: new PostgresDialect({ pool: new pg.Pool({ connectionString: postgresUrl() }) }),
      plugins: [new ParseJSONResultsPlugin(), new CamelCasePlugin()],
    });
    atTestEnd(() => db.destroy());
    return (work) => db.transaction().execute((tx) => work(fromKysely(tx)));
  },
  async Knex() {
    const db = knex({ client: "pg", connection: postgresUrl() });
    atTestEnd(() => db.destroy());
    return (work) => db.transaction((tx) => work(fromKnex(tx)));
  },
  async Prisma() {
    const { PrismaClient } = await generatePrismaClient();
    const db = new PrismaClient({ adapter: new PrismaPg({ connectionString: postgresUrl() }) });
    atTestEnd(() => db.$disconnect());
    return (work) => db.$transaction((tx) => work(fromPrisma(tx)), { maxWait: 30_000, timeout: 30_000 });
  },
};

/** How a library's own statements report one, where that is not by the code. */
const serializationFailures = {
  Drizzle: { cause: { code: "40001" } },
  Prisma: { code: "P2010", meta: { driverAdapterError: { cause: { originalCode: "40001" } } } },
};

it.each(Object.keys(libraries))(
  "a submit, a once and a notification in a %s transaction commit and roll back with it, and a duplicate does not abort it",
  async (name) => {
    const h = await openHarness();
    const transact = await libraries[name]();
    const input = JSON.stringify({ text: `it's "$1" ? \\ :name` });
    const submit = async (tx, idempotencyKey) =>
      only(await h.store.submits.submit([newJob({ idempotencyKey, input })], { tx }));

    const undone = transact(async (tx) => {
      await submit(tx, "a");
      throw new Error("undo");
    });
    await expect(undone).rejects.toThrow("undo");
    expect(await h.store.jobs.count({})).toBe(0);

    const first = await transact(async (tx) => {
      const result = await submit(tx, "a");
      expect(await h.store.jobs.get(result.id)).toBeNull();
      return result;
    });
    const [again, second] = await transact(async (tx) => [await submit(tx, "a"), await submit(tx, "b")]);
    expect(again).toEqual({ id: first.id, outcome: "duplicate" });
    expect(await h.start()).toMatchObject([
      { jobId: first.id, input },
      { jobId: second.id, input },
    ]);

    const once = (tx) => h.store.once.claim(first.id, "", tx);
    await expect(transact((tx) => once(tx).then(() => Promise.reject(new Error("undo"))))).rejects.toThrow(
      "undo",
    );
    expect((await Promise.all([transact(once), transact(once)])).sort()).toEqual([false, true]);

    const notify = (tx, jobId = first.id) =>
      h.store.steps.notify({ jobId, name: "review", payload: input, idempotencyKey: "k" }, { tx });
    await expect(transact((tx) => notify(tx).then(() => Promise.reject(new Error("undo"))))).rejects.toThrow(
      "undo",
    );
    const outcomes = await transact(async (tx) => [
      await notify(tx, "999999").catch(({ code }) => code),
      await notify(tx),
      await notify(tx),
    ]);
    expect(outcomes).toEqual(["not_found", { outcome: "created" }, { outcome: "duplicate" }]);
    const { workerId } = await h.store.jobs.get(first.id);
    const taken = await h.store.steps.put(
      { jobId: first.id, attempt: 1, workerId },
      { kind: "waitFor", name: "review" },
    );
    expect(JSON.parse(taken.step.value)).toEqual({ payload: JSON.parse(input) });

    const failed = await transact(async (tx) => {
      await tx.query("set transaction read only", []);
      await submit(tx, "c");
    }).catch((error) => error);
    expect(failed).toMatchObject({ code: "unavailable", message: expect.stringContaining("read-only") });
    expect(inspect(failed, { depth: 9 })).not.toContain(":name");

    const unmarked = await transact(async (tx) => {
      await tx.query("set transaction read only", []);
      await once(tx);
    }).catch((error) => error);
    expect(unmarked.message).toContain("read-only");
    expect(unmarked.message).not.toContain("as answer");

    const conflict = await transact(async (tx) => {
      await tx.query("set transaction isolation level repeatable read", []);
      await tx.query("select 1", []);
      await h.add({ idempotencyKey: "late" });
      await submit(tx, "late");
    }).catch((error) => error);
    expect(conflict).toMatchObject(serializationFailures[name] ?? { code: "40001" });
  },
);

it("an adapter refuses what is not its library's transaction", () => {
  for (const adapt of [fromDrizzle, fromKnex, fromKysely, fromPrisma]) {
    expect(() => adapt({}, sql)).toThrow(expect.objectContaining({ code: "invalid_input", field: "tx" }));
  }
  expect(() => fromDrizzle({ execute() {} })).toThrow("fromDrizzle(tx, sql)");
});

async function generatePrismaClient() {
  const folder = temporaryFolder();
  symlinkSync(fileURLToPath(new URL("../../node_modules", import.meta.url)), join(folder, "node_modules"));
  writeFileSync(
    join(folder, "schema.prisma"),
    'generator client {\n provider = "prisma-client-js"\n output = "client"\n}\ndatasource db {\n provider = "postgresql"\n}\n',
  );
  // Generating uses no engine, but the command downloads one unless it is told where one is.
  const env = { ...process.env, CHECKPOINT_DISABLE: "1", PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };
  const command = join(folder, "node_modules/prisma/build/index.js");
  await promisify(execFile)(process.execPath, [command, "generate", "--no-hints"], { cwd: folder, env });
  // The generated client needs a package that only @prisma/client depends on.
  const require = createRequire(createRequire(import.meta.url).resolve("@prisma/client/package.json"));
  symlinkSync(join(require.resolve("./package.json"), "../../.."), join(folder, "client/node_modules"));
  return require(join(folder, "client"));
}
