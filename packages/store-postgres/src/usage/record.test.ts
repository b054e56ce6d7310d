import { createService } from "@evenkeel/core/service";
import { atTestEnd, openStore, postgresUrl } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { createHarness } from "../../../contract-tests/src/store/harness.js";
import { statement } from "../database/database.js";
import { connect } from "../options.js";
import { record } from "./record.js";

const statesRead = statement(`
  select (seq_tup_read + idx_tup_fetch)::integer as rows from pg_stat_xact_all_tables
  where relid = (select tableoid from evenkeel.job_states limit 1)`);

it("a look at the queues counts each job that a key or a pause holds, and reads none that waits in a step", async () => {
  const store = await openStore();
  const h = createHarness(store);
  const { driver } = connect({ connectionString: postgresUrl(), schema: store.schema });
  atTestEnd(() => driver.close());
  await h.addMany(200, { tenant: "approvals" });
  await h.finish(await h.start(200), { type: "waiting", waits: [{ kind: "waitFor", name: "review" }] });
  const lock = { key: "k", scope: "tenant", mode: "ordered" };
  await h.addMany(3, { tenant: "ordered", lock });
  await h.addMany(3, { tenant: "mutex", lock: { ...lock, mode: "mutex" } });
  await h.start(2);
  const service = createService(store);
  await service.jobTypes.pause("harmful");
  await h.addMany(2, { tenant: "paused", name: "harmful", lock });
  await h.intake();
  expect(await service.jobs.count({ tenant: "approvals", state: "blocked" })).toBe(200);

  let read: number;
  await record({
    query: (...args) => driver.query(...args),
    transaction: (work) =>
      driver.transaction(async (tx) => {
        const [before] = await tx.query(statesRead);
        const result = await work(tx);
        read = (await tx.query(statesRead))[0].rows - before.rows;
        return result;
      }),
  });

  const { totals } = await service.history({ by: "tenant" });
  expect(Object.fromEntries(totals.map((each) => [each.tenant, [each.heldBy, each.backlog]]))).toEqual({
    approvals: [null, 0],
    ordered: ["key", 2],
    mutex: ["key", 2],
    paused: ["pause", 2],
  });
  expect(read).toBeGreaterThan(0);
  expect(read).toBeLessThan(50);
});
