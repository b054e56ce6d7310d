import { createClient } from "@evenkeel/client";
import { atTestEnd, postgresUrl } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { openSession, range, startStack } from "./stack.js";

it("G8: while an application's transaction with a submit stays open, its tenant's other jobs run", async () => {
  const { store, client, runs, runJobs } = await startStack();
  const direct = createClient({ store });
  atTestEnd(() => direct.close());
  const tx = await openSession(postgresUrl());
  await tx.query("begin");
  const options = { tenant: "acme", lock: "account", idempotencyKey: "order-1", queueingLock: "sync", tx };
  const { id } = await direct.submit("quick", "late", options);

  await client.tenants.set("acme", { cap: 4, maxBacklog: 1_000 });
  expect(await runJobs(20, { lock: "account" })).toEqual(range(20));
  await store.advanceClock(60_000);
  expect(await runJobs(100)).toEqual(range(100));
  expect(runs).not.toContain(id);

  await tx.query("commit");
  expect(await client.result(id, { timeout: "50s" })).toBe("late");
});
