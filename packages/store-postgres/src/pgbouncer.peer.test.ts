import { storeContract } from "@evenkeel/contract-tests/store";
import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, openStore, postgresUrl, startPgBouncer, until } from "@evenkeel/test-support";
import { beforeAll, expect, it } from "vitest";
import { idsOf, openHarness, session } from "./fixtures/sessions.js";

let connectionString: string;

beforeAll(async () => {
  const pooler = await startPgBouncer(postgresUrl());
  connectionString = pooler.url;
  return () => pooler.stop();
}, 300_000);

// Migrating costs more than a test does, so these take a schema that is ready. The last test migrates through the pooler.
// Each has a pooler of its own, whose sessions would otherwise keep the prepared statements of every schema.
storeContract(async () => {
  const [{ schema }, pooler] = await Promise.all([openStore(), startPgBouncer(postgresUrl())]);
  atTestEnd(() => pooler.stop());
  return { store: await openStore({ connectionString: pooler.url, schema, logger: silentLogger }) };
});

it("behind PgBouncer a deaf LISTEN is noticed and logged once, and jobs still run", async () => {
  const h = await openHarness({ connectionString });
  h.store.wakeups.subscribe("work", () => {});
  const warnings = () => h.logged.filter((line) => line.includes("polling takes over"));
  await until(() => warnings().length > 0, { timeoutMs: 30_000 });
  expect(await h.store.insight.diagnose()).toContainEqual({
    check: "listen",
    level: "warn",
    message: expect.stringContaining("pooler in transaction mode"),
  });
  const id = await h.add();
  expect(idsOf(await h.start())).toEqual([id]);
  expect(warnings()).toHaveLength(1);

  // Five open transactions are on all five of the pooler's sessions.
  const sessions = await Promise.all(Array.from({ length: 5 }, () => session("begin", connectionString)));
  for (const each of sessions) {
    expect((await each.query("select pg_listening_channels()")).rows).toEqual([]);
    await each.query("rollback");
  }
});
