import pg from "pg";
import { afterAll, describe, expect, test } from "vitest";
import { newJob } from "../../packages/contract-tests/src/store/harness.js";
import { openStore, postgresUrl } from "./index.js";

const pool = new pg.Pool({ connectionString: postgresUrl() });
afterAll(() => pool.end());
const sql = async (text) => (await pool.query(text)).rows;
const identityOf = async ({ schema }) => (await sql(`select '${schema}.jobs'::regclass::oid`))[0].oid;

// Each test looks at what the one before it left.
describe("a schema that a test has finished with", () => {
  let last = {};
  async function open() {
    const before = last;
    const store = await openStore();
    last = { schema: store.schema, identity: await identityOf(store) };
    return { store, isReused: before.identity === last.identity, before };
  }

  test("may be full of jobs and settings", async () => {
    const { store } = await open();
    await store.submits.submit([newJob()]);
    await store.rounds.run({ leaseMs: 1_000 });
    await sql(`delete from ${store.schema}.tiers`);
    await store.advanceClock(3_600_000);
    expect(await store.jobs.count({})).toBe(1);
  });

  test("comes back under another name, as the migrations leave it", async () => {
    const { store, isReused, before } = await open();
    expect(isReused).toBe(true);
    expect(await sql(`select from pg_namespace where nspname = '${before.schema}'`)).toEqual([]);
    expect(await store.jobs.count({})).toBe(0);
    expect(await store.tiers.list()).toHaveLength(5);
    expect(await sql(`select offset_ms from ${store.schema}.clock`)).toEqual([{ offset_ms: 0 }]);
    await store.submits.submit([newJob()]);
    expect(await sql(`select id from ${store.schema}.arrivals`)).toEqual([{ id: "1" }]);
    await sql(`alter table ${store.schema}.jobs add check (name <> 'refused')`);
  });

  test("does not come back once it has been altered", async () => {
    expect((await open()).isReused).toBe(false);
  });
});
