import { checkJobRequests } from "@evenkeel/core/kit";
import { atTestEnd, until } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { openHarness, session } from "../fixtures/sessions.js";

async function open() {
  const h = await openHarness();
  const sql = await session(`set search_path = ${h.store.schema}`);
  const enqueue = async (input, options = {}, tenant = "acme") =>
    (await sql.query("select enqueue('report', $1, $2, $3)", [tenant, input, JSON.stringify(options)]))
      .rows[0].enqueue;
  return { ...h, sql, enqueue };
}

test("a trigger's job commits and rolls back with its row, and wakes the dispatchers", async () => {
  const { sql, store, start } = await open();
  let hints = 0;
  atTestEnd(store.wakeups.subscribe("work", () => hints++));
  await until(() => hints > 0);
  await sql.query(`
    create temporary table orders (id integer);
    create function pg_temp.ordered() returns trigger language plpgsql as $$
    begin perform enqueue('ship', 'acme', to_json(new), '{"tags": ["order"]}'); return new; end $$;
    create trigger ordered after insert on orders for each row execute function pg_temp.ordered()`);
  await sql.query("begin; insert into orders values (1); rollback");
  hints = 0;
  await sql.query("insert into orders values (2), (3)");
  await until(() => hints > 0);
  expect((await start()).map(({ input }) => input)).toEqual(['{"id":2}', '{"id":3}']);
  expect(await store.jobs.count({ tag: "order" })).toBe(2);
});

test("keys, the backlog and a deleted tenant count as for any submit", async () => {
  const { enqueue, add, status, store } = await open();
  expect(await enqueue("1", { idempotencyKey: "k" })).toBe(await add({ idempotencyKey: "k" }));
  const replacing = { queueingLock: { key: "q", onConflict: "replace" } };
  const id = await enqueue("1", replacing);
  expect([await enqueue("2", replacing), (await status(id)).input]).toEqual([id, 2]);
  await store.tenants.set("acme", { maxBacklog: 2 });
  await expect(enqueue(null)).rejects.toMatchObject({
    code: "53400",
    message: expect.stringContaining("maxBacklog"),
  });
  await store.tenants.delete("acme");
  await expect(enqueue(null)).rejects.toThrow("was deleted");
});

test("it takes and refuses the same inputs as any submit, and names a bad option", async () => {
  const { enqueue } = await open();
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  const inputs = [
    ...[nested(64), nested(65), JSON.stringify(`\\"${nested(65)}`), `["\\\\", ${nested(64)}]`, '"\\u0000"'],
    ...["9007199254740993", "9007199254740992", '"9007199254740993"', "1e400", "0.12345678901234567890"],
    ...[2, 1].map((less) => `"${"x".repeat(2 ** 20 - less)}"`),
  ];
  for (const inputJson of inputs) {
    const isTaken = (submit) =>
      submit().then(
        () => true,
        (error) => !error.message.startsWith("input") && error,
      );
    expect(await isTaken(() => enqueue(inputJson)), inputJson.slice(0, 80)).toBe(
      await isTaken(async () => checkJobRequests([{ name: "x", tenant: "acme", inputJson }])),
    );
  }
  await expect(enqueue(null, { dealy: 5 })).rejects.toMatchObject({
    code: "22023",
    message: '"dealy" is not an option.',
  });
  await expect(enqueue(null, { delay: 5, runAt: "2030-01-01T00:00:00Z" })).rejects.toThrow("runAt must be");
  await expect(enqueue(null, { atMostOnce: true, preemptible: true })).rejects.toThrow("preemptible must be");
  await expect(enqueue(null, { trace: { a: "\n" } })).rejects.toThrow("trace must be");
  await expect(enqueue(null, {}, null)).rejects.toThrow("tenant must be");
  await enqueue(null, { trace: { traceparent: "00-ab" } });
});
