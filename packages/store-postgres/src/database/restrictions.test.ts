import { setTimeout as sleep } from "node:timers/promises";
import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, postgresUrl, uniqueName, until } from "@evenkeel/test-support";
import pg from "pg";
import { expect, it } from "vitest";
import { createRole } from "../fixtures/roles.js";
import { blocksAnother, createHarness, idsOf, openHarness, session } from "../fixtures/sessions.js";
import { createPostgresStore } from "../index.js";

it("a query_timeout in the URL ends no healthy connection", async () => {
  const name = uniqueName("timed");
  const { schema } = await openHarness();
  const connectionString = `${postgresUrl()}?query_timeout=1500&application_name=${name}`;
  const h = await openHarness({ connectionString, schema });
  const admin = await session();
  const backends = async () =>
    (await admin.query("select pid from pg_stat_activity where application_name = $1", [name])).rows;
  // Statements are sent as a batch from their second run on.
  for (let n = 0; n < 3; n++) {
    await h.add();
    await h.finish(await h.start());
  }
  const before = await backends();
  await sleep(1_600);
  expect(await backends()).toEqual(expect.arrayContaining(before));
});

it("a pool that reads results as binary is refused", () => {
  expect(() => createPostgresStore({ pool: new pg.Pool({ binary: true }) })).toThrow(
    expect.objectContaining({ code: "invalid_config", message: expect.stringContaining("binary") }),
  );
});

it.each(["its own pools", "the application's pool"])(
  "on %s, with two connections free on the server, a round goes before the submits that wait",
  async (source) => {
    const owner = await openHarness();
    const { url: connectionString } = await createRole(
      "connection limit 2 in role pg_read_all_data, pg_write_all_data",
    );
    const pool = source === "its own pools" ? undefined : new pg.Pool({ connectionString });
    atTestEnd(() => pool?.end());
    const h = await openHarness({ connectionString, pool, schema: owner.schema });
    const first = await owner.add();

    // Two reads take both connections, and only one of them gives its own back.
    const holders = [];
    const reads = [];
    for (const table of ["sinks", "processes"]) {
      holders.push(await session(`begin; lock table "${h.schema}".${table}`));
      reads.push(h.store[table].list());
      await until(() => blocksAnother(holders.at(-1)));
    }
    let submitted = 0;
    const submits = Array.from({ length: 40 }, (_, n) =>
      h.add({ idempotencyKey: `${n}` }).then(() => submitted++),
    );
    const round = h.start(1);
    await sleep(300);
    await holders[0].query("commit");

    expect(idsOf(await round)).toEqual([first]);
    expect(submitted).toBeLessThan(40);
    await holders[1].query("commit");
    await Promise.all([...reads, ...submits]);
    expect(await h.store.jobs.count({})).toBe(41);
  },
);

it("with two connections free on the server, LISTEN gives its own up for statements", async () => {
  const owner = await openHarness();
  const { url } = await createRole("connection limit 2 in role pg_read_all_data, pg_write_all_data");
  const store = createPostgresStore({ connectionString: url, schema: owner.schema, logger: silentLogger });
  atTestEnd(() => store.close());
  const h = createHarness(store);
  await h.intake();
  await new Promise((resolve) => store.wakeups.subscribe("work", resolve));
  const id = await h.add();
  expect(idsOf(await h.start())).toEqual([id]);
});

it("each missing grant is named, and running what the errors say is enough", async () => {
  const owner = await openHarness();
  const role = await createRole();
  const admin = await session();
  const store = createPostgresStore({ connectionString: role.url, schema: owner.schema });
  atTestEnd(() => store.close());
  const h = createHarness(store);
  const granted = [];
  async function grantUntil(call) {
    for (;;) {
      try {
        return await call();
      } catch (error) {
        expect(error.code).toBe("invalid_config");
        const [grant] = /GRANT .* TO /.exec(error.message);
        expect(granted).not.toContain(grant);
        granted.push(grant);
        await admin.query(grant + role.name);
      }
    }
  }
  const id = await grantUntil(() => h.add({ queueingLock: { key: "k", onConflict: "keep" } }));
  expect(granted).toContain(`GRANT SELECT, INSERT ON "${owner.schema}".jobs TO `);
  expect(idsOf(await grantUntil(h.start))).toEqual([id]);
});
