import { newRequestId } from "@evenkeel/core/kit";
import { atTestEnd, freePort, postgresUrl, startProxy, until } from "@evenkeel/test-support";
import pg from "pg";
import { expect, it } from "vitest";
import { blocksAnother, credit, idsOf, leaseMs, newJob, openHarness, session } from "../fixtures/sessions.js";
import { createPostgresStore } from "../index.js";

function openPool(config) {
  const pool = new pg.Pool({ connectionString: postgresUrl(), ...config });
  atTestEnd(() => pool.end());
  return pool;
}

async function openProxied() {
  const proxy = await startProxy(Number(new URL(postgresUrl()).port));
  return { proxy, h: await openHarness({ connectionString: proxy.route(postgresUrl()) }) };
}

it.each([
  [{}, "connectionString", /got none/],
  [{ connectionString: "postgres://h/d", pool: {} }, "pool", /connectionString and pool/],
  [{ conectionString: "postgres://h/d" }, "conectionString", /Did you mean "connectionString"/],
  [{ connectionString: "mysql://me:secret@h/d" }, "connectionString", /postgres:\/\//],
  [{ connectionString: "postgres://me:secret@h:port/d" }, "connectionString", /percent-encoded/],
  [{ connectionString: "postgres://h/d", schema: 'a"; drop' }, "schema", /letters/],
  [{ connectionString: "postgres://h/d", poolSize: 0 }, "poolSize", /whole number/],
  [{ pool: "postgres://me:secret@h/d" }, "pool", /pg.Pool/],
])("the options %j are refused, with no password in the message", (options, field, message) => {
  const create = () => createPostgresStore(options);
  expect(create).toThrow(
    expect.objectContaining({ code: "invalid_config", field, message: expect.stringMatching(message) }),
  );
  expect(create).not.toThrow(/secret/);
});

it("an unreachable database is one clear line with no password", async () => {
  const port = await freePort();
  const store = createPostgresStore({ connectionString: `postgres://me:secret@127.0.0.1:${port}/app` });
  const message = `Cannot connect to PostgreSQL at 127.0.0.1:${port}/app: connect ECONNREFUSED 127.0.0.1:${port}.`;
  await expect(store.migrate()).rejects.toMatchObject({ code: "unavailable", message });
  expect(await store.insight.diagnose()).toEqual([{ check: "connection", level: "fail", message }]);
  await store.close();
  await expect(store.check()).rejects.toMatchObject({ code: "unavailable", message: "The store is closed." });
});

it("150 slots run on a pool of 5, and a pool too small to work is refused with both numbers", async () => {
  const h = await openHarness({ pool: openPool({ max: 5 }) });
  await h.store.check({ connections: 3 });
  await Promise.all(Array.from({ length: 150 }, () => h.add()));
  await h.finish(await h.start(150));
  expect(await h.store.jobs.count({ states: ["succeeded"] })).toBe(150);
  for (const options of [{ pool: openPool({ max: 2 }) }, { poolSize: 2 }]) {
    await expect((await openHarness(options)).store.check({ connections: 1 })).rejects.toMatchObject({
      code: "invalid_config",
      message: expect.stringMatching(/size of 2, but 3 are needed/),
    });
  }
});

it("a pool of one serves an application, with the application's own type parsers and session settings", async () => {
  const options =
    "-c timezone=Asia/Kathmandu -c default_transaction_isolation=serializable -c search_path=nowhere";
  const pool = openPool({ max: 1, options, types: { getTypeParser: () => () => "mangled" } });
  const h = await openHarness({ pool });
  h.store.wakeups.subscribe("work", () => {});
  const id = await h.add({ input: "[1]" });
  await h.finish(await h.start());
  expect(await h.status(id)).toMatchObject({ state: "succeeded", attempt: 1, input: [1] });
  await h.store.close();
  expect((await pool.query("select 1 as one")).rows).toEqual([{ one: "mangled" }]);
});

it("G8: rounds do not queue behind statements that fill the pool", async () => {
  const h = await openHarness({ poolSize: 3 });
  const id = await h.add();
  const tx = await session(`begin; lock table "${h.schema}".sinks`);
  const stuck = [h.store.sinks.list(), h.add()];
  await until(() => blocksAnother(tx));
  expect(idsOf(await h.start(1))).toEqual([id]);
  await tx.query("commit");
  await Promise.all(stuck);
});

it("prepared statements that vanish, as behind a pooler, fail no call", async () => {
  for (const call of [(h) => h.add(), (h) => h.store.jobs.count({})]) {
    const pool = openPool({ max: 1 });
    const h = await openHarness({ pool, wakeups: { publish() {}, subscribe: () => () => {} } });
    await call(h);
    await pool.query("deallocate all");
    await call(h);
    await h.start();
    expect(h.logged).toEqual([expect.stringContaining("prepared statements")]);
    expect((await pool.query("select from pg_prepared_statements")).rows).toEqual([]);
  }
});

it("G6: a submit whose reply is lost has an unknown outcome, and its repeat adds no job", async () => {
  const { proxy, h } = await openProxied();
  const submit = (requestId) => h.store.submits.submit([newJob({ input: '"marked"' })], { requestId });
  const requestId = newRequestId();
  proxy.dropReplyTo("marked");
  await expect(submit(requestId)).rejects.toMatchObject({ code: "outcome_unknown" });
  const [{ id }] = await submit(requestId);
  expect(idsOf(await h.start())).toEqual([id]);
});

it("a round whose commit is not answered has an unknown outcome, and one cut off earlier has none", async () => {
  const { proxy, h } = await openProxied();
  const id = await h.add();
  await h.store.jobs.get(id);
  const round = () => h.store.rounds.run({ leaseMs, credits: [credit(1)] });
  proxy.dropReplyTo("lock_scheduler");
  await expect(round()).rejects.toMatchObject({ code: "unavailable" });
  proxy.dropReplyTo("commit\0");
  await expect(round()).rejects.toMatchObject({ code: "outcome_unknown" });
  // Stored or not, the job is not lost.
  await h.store.rounds.run({ leaseMs, resumes: [{ workerId: "worker", session: 2, held: [] }] });
  expect(idsOf(await h.start())).toEqual([id]);
});

it("a link that has gone silent fails the round, and the next one gets a new connection", async () => {
  const { proxy, h } = await openProxied();
  await h.intake();
  proxy.drop();
  await expect(h.intake()).rejects.toMatchObject({
    code: "unavailable",
    message: expect.stringContaining("no answer for 4 s"),
  });
  proxy.heal();
  const id = await h.add();
  expect(idsOf(await h.start())).toEqual([id]);
});
