import { silentLogger } from "@evenkeel/core/kit";
import { openStore, postgresUrl } from "@evenkeel/test-support";
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import { createHarness, credit, leaseMs } from "../../../contract-tests/src/store/harness.js";
import { rated, seatsOf } from "../../../contract-tests/src/store/key-harness.js";
import { join, spawnOf, withTrees } from "../../../contract-tests/src/store/trees/tree-harness.js";
import { statement } from "../database/database.js";
import { connect } from "../options.js";
import { createScheduler } from "./scheduler.js";

// Rows that scans of the schema's tables and indexes have returned, and pages that they have touched. Pages also
// show dead rows, which a scan walks and never returns.
const counters = statement(`
  select sum(pg_stat_get_xact_tuples_returned(oid))::float8 as rows, sum(pg_stat_get_xact_blocks_fetched(oid))::float8 as pages
  from pg_class where relnamespace = (select relnamespace from pg_class where oid = 'evenkeel.jobs'::regclass)
`);
const credits = 20;
const maxPages = 50 * credits;

/** Statistics say that every table is empty, and nothing corrects them or clears dead rows away. */
async function open() {
  const h = createHarness(await openStore());
  const sql = new pg.Client({ connectionString: postgresUrl() });
  await sql.connect();
  const { driver } = connect({ connectionString: postgresUrl(), schema: h.store.schema });
  onTestFinished(() => Promise.all([driver.close(), sql.end()]));
  const { rows } = await sql.query("select tablename from pg_tables where schemaname = $1", [h.store.schema]);
  for (const { tablename } of rows) {
    await sql.query(`alter table ${h.store.schema}.${tablename} set (autovacuum_enabled = off)`);
    await sql.query(`vacuum analyze ${h.store.schema}.${tablename}`);
  }
  let read = { rows: 0, pages: 0 };
  const transaction = (work, options) =>
    driver.transaction(async (tx) => {
      const [before] = await tx.query(counters);
      const result = await work(tx);
      const [after] = await tx.query(counters);
      read = { rows: after.rows - before.rows, pages: after.pages - before.pages };
      return result;
    }, options);
  const { rounds } = createScheduler({
    database: { ...driver, transaction },
    wakeups: h.store.wakeups,
    logger: silentLogger,
  });
  let reports = [];
  async function round(count = credits) {
    const { assignments } = await rounds.run({ leaseMs, reports, credits: [credit(count)] });
    reports = assignments.map(({ job, workerId }) => ({
      ...job,
      workerId,
      slotMs: 0,
      outcome: { type: "succeeded" },
    }));
    return assignments.length;
  }
  // Its plans are made, and cached, while the tables are tiny.
  await h.addMany(3);
  for (let count = 0; count < 3; count++) await round(1);

  /** A round that takes in one job, ends `credits` and starts as many. */
  async function expectCheapRound(rowsPerCredit = 12) {
    await h.intake();
    for (let count = 0; count < 3; count++) await round();
    await h.add();
    expect(await round()).toBe(credits);
    expect(read.rows).toBeGreaterThan(credits);
    expect(read.rows).toBeLessThan(rowsPerCredit * credits);
    return read;
  }
  return { ...h, sql, round, expectCheapRound, lastRead: () => read };
}

const tenants = (count, fields = {}) =>
  Array.from({ length: count }, (_, index) => ({ tenant: `tenant ${index}`, ...fields }));

it("a round reads rows by its credits, not by the backlog or the jobs of the future", async () => {
  const h = await open();
  await h.addMany(5_000);
  await h.addMany(5_000, { delayMs: 86_400_000 });
  expect((await h.expectCheapRound()).pages).toBeLessThan(maxPages);
});

it("a round reads rows by its credits, not by the number of waiting tenants", async () => {
  const h = await open();
  await h.addAll([...tenants(2_500), ...tenants(2_500)]);
  // Each job brings a tenant and a share of its own, to read and to write.
  await h.expectCheapRound(25);
});

it("capped tenants, rate-limited tenants and blocked jobs cost a round nothing", async () => {
  const h = await open();
  await h.store.tiers.set("free", { cap: 1, rate: { limit: 1, per: 86_400_000 } });
  await h.store.tenants.set("acme", { tier: "gold" });
  await h.addAll([...tenants(1_000), ...tenants(1_000)]);
  await h.addMany(3_000, { lock: { key: "k", scope: "tenant", mode: "ordered" } });
  const held = await h.start(5_000);
  await h.finish(held.filter(({ tenant }) => tenant.endsWith("0")));
  await h.addMany(200);
  expect((await h.expectCheapRound()).pages).toBeLessThan(maxPages);
});

it("sleeping and waiting jobs cost a round nothing, nor does the size of a tree whose children it ends", async () => {
  const h = await open();
  await h.addMany(2_000);
  const waits = [
    { kind: "waitFor", name: "review" },
    { kind: "sleep", name: "nap", untilMs: 4e12 },
  ];
  for (const wait of waits) await h.finish(await h.start(1_000), { type: "waiting", waits: [wait] });
  const trees = withTrees(h);
  const parent = await trees.startOne();
  for (let part = 0; part < 50; part++) await trees.put(parent, spawnOf(40, {}, `${part}`));
  await trees.park(parent, join);
  expect((await h.expectCheapRound()).pages).toBeLessThan(maxPages);
});

it("jobs at a closed rate limit, and rate limits in use, cost a round nothing", async () => {
  const h = await open();
  await h.addAll(tenants(300, rated(1)));
  await h.addMany(2_000, rated(1));
  await h.addAll(tenants(300, rated(1, { scope: "tenant" })));
  await h.finish(await h.start(5_000));
  await h.addMany(200);
  expect((await h.expectCheapRound()).pages).toBeLessThan(maxPages);
});

it("a global key reads rows by its room, not by the number of tenants that wait for it", async () => {
  const h = await open();
  await h.addAll(tenants(1_500, { concurrency: seatsOf(credits) }));
  await h.expectCheapRound(45);
});

it("a paused type is swept a page at a time, and then costs a round nothing", async () => {
  const h = await open();
  await h.addMany(3_000, { name: "bad" });
  await h.addMany(200);
  await h.intake();
  await h.store.jobTypes.setPaused("bad", true);
  await h.round(0);
  await h.round(0);
  const [{ blocked }] = await h.store.queues.list();
  expect(blocked).toBeGreaterThan(0);
  expect(blocked).toBeLessThan(3_000);
  expect((await h.expectCheapRound()).pages).toBeLessThan(maxPages);
});

it("a round does not walk the dead rows of a long history while a snapshot keeps them", async () => {
  const h = await open();
  await h.sql.query("begin isolation level repeatable read; select count(*) from pg_class");
  await Promise.all(Array.from({ length: 600 }, (_, index) => h.add({ priority: index % 2 })));
  await h.addMany(4_000, { priority: 1 });
  await h.intake();
  while ((await h.round(2_000)) > 0);
  await h.addMany(70, { priority: 0 });
  await h.addMany(100, { priority: 1 });
  await h.expectCheapRound();
});

it("rounds do not walk the versions that earlier ones made of tenants and shares while a snapshot keeps them", async () => {
  const h = await open();
  await h.sql.query("begin isolation level repeatable read; select count(*) from pg_class");
  for (let count = 0; count < 5; count++) await h.addAll(Array(70).fill(tenants(10)).flat());
  await h.intake();
  const pages = [];
  for (let count = 0; count < 300; count++) {
    expect(await h.round(10)).toBe(10);
    pages.push(h.lastRead().pages);
  }
  // One of them may load the ledger afresh, which does read every version.
  expect(pages.slice(-20).filter((count) => count >= maxPages).length).toBeLessThan(2);
});
