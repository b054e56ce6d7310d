import { openStore, postgresUrl } from "@evenkeel/test-support";
import { expect, it, onTestFinished } from "vitest";
import { createHarness } from "../../../../contract-tests/src/store/harness.js";
import { statement } from "../../database/database.js";
import { connect } from "../../options.js";
import { loadOutlooks } from "./outlooks.js";

const rowsRead = statement(`
  select sum(pg_stat_get_xact_tuples_returned(oid))::float8 as rows
  from pg_class where relnamespace = (select relnamespace from pg_class where oid = 'evenkeel.jobs'::regclass)`);

it("finds a place far back in a long line from a bounded read, though other tenants' jobs lie unevenly between", async () => {
  const h = createHarness(await openStore());
  const { driver } = connect({ connectionString: postgresUrl(), schema: h.store.schema });
  onTestFinished(() => driver.close());
  const skip = statement(
    "update evenkeel.scheduler_state set last_seq = last_seq + $1::bigint, version = version + 1",
  );
  const [urgent, usual] = [[], []];
  for (let burst = 0; burst < 12; burst++) {
    urgent.push(...(await h.addMany(250, { priority: -1 })));
    usual.push(...(await h.addMany(1_000)));
    await h.intake();
    await driver.query(skip, [burst < 6 ? 100 : 5_000]);
  }
  const line = [...urgent, ...usual];
  let read = { rows: 0 };
  const transaction = (work) =>
    driver.transaction(async (tx) => {
      const [before] = await tx.query(rowsRead);
      const result = await work(tx);
      const [after] = await tx.query(rowsRead);
      read = { rows: after.rows - before.rows };
      return result;
    });
  const aheadOf = async (places) =>
    (
      await loadOutlooks(
        { ...driver, transaction },
        places.map((place) => line[place]),
      )
    ).map(({ ahead }) => ahead);

  expect(await aheadOf([0, 1_234, 1_999])).toEqual([0, 1_234, 1_999]);
  const far = [2_000, 2_900, 3_000, 6_000, 9_500, 12_000, 14_999];
  for (const [index, ahead] of (await aheadOf(far)).entries()) {
    expect(Math.abs(ahead / far[index] - 1), `${ahead} for ${far[index]}`).toBeLessThan(0.3);
  }
  expect(read.rows).toBeGreaterThan(2_000);
  expect(read.rows).toBeLessThan(7_000);
});

it("counts a prefetched job from when it has a slot, though its worker reports that late or never", async () => {
  const h = createHarness(await openStore());
  const worker = {
    id: "worker",
    kind: "worker",
    host: "box",
    pid: 1,
    size: "sm",
    queues: ["default"],
    slots: 2,
  };
  await h.store.processes.beat([worker], 3_600_000);
  const ids = (await h.addMany(42)).slice(12);
  const first = await h.start(14, { prefetch: true });
  await h.store.advanceClock(70_000);
  await h.finish(first, undefined, 10_000);
  expect(await h.start(6, { prefetch: true })).toHaveLength(6);
  const { ahead, estimatedStartAt } = await h.store.jobs.outlook(ids[28]);
  // Two slots have 26 jobs of 10 s to get through, and the clock has been moved by 70 s.
  expect(ahead).toBe(20);
  expect((estimatedStartAt - Date.now()) / 200_000).toBeCloseTo(1, 0.6);
});
