import { storeContract } from "@evenkeel/contract-tests/store";
import { silentLogger } from "@evenkeel/core/kit";
import { openStore, postgresUrl, startPgBouncer, until } from "@evenkeel/test-support";
import { beforeAll, expect, it } from "vitest";
import { idsOf, openHarness, session } from "./fixtures/sessions.js";

let connectionString: string;

beforeAll(async () => {
  const pooler = await startPgBouncer(postgresUrl());
  connectionString = pooler.url;
  return () => pooler.stop();
}, 300_000);

storeContract(async () => ({ store: await openStore({ connectionString, logger: silentLogger }) }));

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
