import { atTestEnd, postgresUrl } from "@evenkeel/test-support";
import { createTestQueue } from "@evenkeel/testing";
import { handle } from "@evenkeel/worker";
import pg from "pg";
import { expect, test } from "vitest";
import { openSession } from "../database/stack.js";
import { errorOf, openRoute, work } from "./routes.js";

async function begin() {
  const tx = await openSession(postgresUrl());
  await tx.query("begin");
  return tx;
}

test.each([
  ["commit", false],
  ["rollback", true],
])("an overlapping attempt waits for the first one's %s, and rounds do not", async (end, isSecondFirst) => {
  const { client, store } = await openRoute("store");
  const job = await client.submit("x", null, { tenant: "acme" });
  const [first, second] = [await begin(), await begin()];
  expect(await client.once(job, { tx: first })).toBe(true);
  expect(await client.once(job, { tx: second, name: "other" })).toBe(true);
  const waiting = client.once(job, { tx: second });
  await work(store, { type: "succeeded" });
  expect((await client.status(job.id)).state).toBe("succeeded");
  await first.query(end);
  expect(await waiting).toBe(isSecondFirst);
  await second.query("commit");

  await client.delete(job.id);
  expect((await first.query(`select from ${store.schema}.once`)).rowCount).toBe(0);
  expect(await errorOf(client.once(job, { tx: await begin() }))).toMatchObject({ code: "not_found" });
});

test("once is refused with no transaction or no store, and leaves no mark", async () => {
  const { client } = await openRoute("store");
  const job = await client.submit("x", null, { tenant: "acme" });
  const pool = new pg.Pool({ connectionString: postgresUrl() });
  atTestEnd(() => pool.end());
  for (const options of [undefined, {}, { tx: pool }, { tx: await openSession(postgresUrl()) }]) {
    expect(await errorOf(client.once(job, options))).toMatchObject({ code: "invalid_input", field: "tx" });
  }
  const tx = await begin();
  expect((await errorOf((await openRoute("url")).client.once(job, { tx }))).message).toContain("{ store }");
  expect(await client.once(job, { tx })).toBe(true);
});

test("in the test kit, once follows the application's commits and rollbacks, and onFailure fires", async () => {
  const tx = await openSession(postgresUrl());
  const seen = [];
  const write = handle("write", async (job) => {
    await tx.query("begin");
    seen.push(await queue.client.once(job, { tx }));
    await tx.query(job.attempt === 1 ? "rollback" : "commit");
    throw new Error("again");
  });
  const alert = handle("alert", ({ input }) => void seen.push(input.error.message));
  const queue = await createTestQueue({ handlers: [write, alert] });
  atTestEnd(() => queue.close());
  await queue.client.submit("write", null, { tenant: "acme", maxAttempts: 3, onFailure: alert.definition });
  await queue.advance("1m");
  expect(seen).toEqual([true, true, false, "again"]);
});
