import { silentLogger as logger } from "@evenkeel/core/kit";
import { createService } from "@evenkeel/core/service";
import { atTestEnd, openStore, postgresUrl, uniqueName } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { createHarness, failure } from "../../packages/contract-tests/src/store/harness.js";
import { openSession } from "../database/stack.js";
import { requireReleased } from "./released.js";

it("the jobs that the release ran are in the ledger once, whether they run on or are removed before it counts them", async () => {
  const schema = uniqueName("earlier");
  const session = await openSession(postgresUrl());
  atTestEnd(() => session.query(`drop schema ${schema} cascade`));
  const options = { connectionString: postgresUrl(), schema, logger };
  const oldStore = requireReleased("@evenkeel/store-postgres").createPostgresStore(options);
  atTestEnd(() => oldStore.close());
  await oldStore.migrate();
  const old = createHarness(oldStore);
  // More jobs than one batch counts.
  await old.addMany(5_500, { name: "done" });
  const done = await old.start(5_500);
  await oldStore.advanceClock(1_000);
  await old.finish(done, { type: "succeeded" }, 2.5);
  await old.addAll([{ name: "failed", maxAttempts: 1 }, { name: "running" }, { name: "waiting" }]);
  const [failed, running] = await old.start(2);
  await oldStore.advanceClock(1_000);
  await old.finish([failed], failure(), 10.1);
  await old.report([running], { slotMs: 20.2 });

  const store = await openStore(options);
  const h = createHarness(store);
  const from = new Date(Date.now() - 86_400_000);
  async function expectUsage(...expected) {
    for (const by of [["name"], ["tenant", "name"]]) {
      const { rows } = await createService(store).usage({ from, by });
      expect(rows.map((row) => [row.name, row.attempts, row.succeeded, row.failed, row.costMs])).toEqual(
        expected,
      );
    }
  }
  const allDone = ["done", 5_500, 5_500, 0, 13_750];
  await expectUsage(allDone, ["failed", 1, 0, 1, 10.1], ["running", 0, 0, 0, 20.2]);

  await store.changes.retry([failed.jobId]);
  const again = await h.start();
  await store.advanceClock(1_000);
  await h.finish([running, ...again], { type: "succeeded" }, 100);
  const final = [allDone, ["failed", 2, 1, 1, 110.1], ["running", 1, 1, 0, 100], ["waiting", 1, 1, 0, 100]];
  await expectUsage(...final);

  // A released client may still delete jobs, and retention does not wait for the count.
  expect(await oldStore.changes.delete([done[0].jobId, running.jobId])).toHaveLength(2);
  expect(await store.usage.record()).toEqual({ nextDueMs: 0 });
  await expectUsage(...final);
  while ((await store.upkeep.retain({ succeeded: 0, failed: 0, cancelled: 0, events: 0 })).more);
  expect(await store.jobs.count({})).toBe(0);
  await expectUsage(...final);
  while ((await store.usage.record()).nextDueMs === 0);
  await expectUsage(...final);

  const { rows } = await session.query(`
    select earlier_last, (select count(*)::integer from ${schema}.earlier_states) as copies,
      (select tgenabled from pg_trigger where tgrelid = '${schema}.job_states'::regclass and tgname = 'copy_earlier')
    from ${schema}.usage_mark`);
  expect(rows).toEqual([{ earlier_last: null, copies: 0, tgenabled: "D" }]);
}, 120_000);
