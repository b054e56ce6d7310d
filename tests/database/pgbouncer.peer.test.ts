import { createClient } from "@evenkeel/client";
import { atTestEnd, openStore, postgresUrl, startPgBouncer, until } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { openSession, range, startStack } from "./stack.js";

it("behind PgBouncer in transaction mode jobs run, and polling finds those whose wake-up is not heard", async () => {
  const pooler = await startPgBouncer(postgresUrl());
  atTestEnd(() => pooler.stop());
  const { store, client, runs, logged, loggedAtStart, runJobs } = await startStack({
    connectionString: pooler.url,
  });
  expect(await runJobs(200)).toEqual(range(200));
  expect(await runJobs(20, { lock: "account" })).toEqual(range(20));
  await until(async () => {
    const findings = await store.insight.diagnose();
    return findings.some(({ check, level }) => check === "listen" && level === "warn");
  });

  // Another process's store: only NOTIFY could tell the dispatcher of its job.
  const application = createClient({
    store: await openStore({ connectionString: pooler.url, schema: store.schema }),
  });
  atTestEnd(() => application.close());
  const tx = await openSession(pooler.url);
  await tx.query("begin");
  const { id } = await application.submit("quick", "polled", { tenant: "acme", tx });
  await tx.query("commit");
  expect(await client.result(id, { timeout: "50s" })).toBe("polled");
  expect(await application.result(id, { timeout: "50s" })).toBe("polled");

  expect(runs).toHaveLength(221);
  // The warning may come before the worker has started, or after.
  await until(() => [...loggedAtStart, ...logged].includes("Wake-ups are not heard, so polling takes over"));
  expect(logged.filter((line) => line.includes("failed"))).toEqual([]);
}, 300_000);
