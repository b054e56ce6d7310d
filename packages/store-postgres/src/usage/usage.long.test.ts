import { createService } from "@evenkeel/core/service";
import { atTestEnd, openStore, postgresUrl } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { createHarness } from "../../../contract-tests/src/store/harness.js";
import { goTo, recordAfter } from "../../../contract-tests/src/store/remembering.js";
import { connect } from "../options.js";
import { createAgeing } from "./ageing.js";

const always = { from: "2039-12", to: "2040-02" };

it("replicas that charge, fold and sample at once count everything once, in every read", async () => {
  const first = await openStore();
  const stores = [
    first,
    await openStore({ schema: first.schema }),
    await openStore({ schema: first.schema }),
  ];
  const service = createService(first);
  await goTo(first, "2040-01-01T23:50:00Z");
  await createHarness(first).add({ tenant: "unserved", queue: "mail" });
  await createHarness(first).intake();
  await recordAfter(first, 0);
  const beganMs = await first.usage.nowMs();
  const counts = { sent: 0, committed: 0 };

  await Promise.all(
    stores.map(async (store, index) => {
      const h = createHarness(store);
      for (let step = 0; step < 20; step++) {
        await h.addMany(3, { tenant: `tenant-${step % 4}` });
        const started = await h.start(3, { workerId: `worker-${index}` });
        await store.advanceClock(15_000);
        counts.sent += started.length;
        await Promise.all([h.finish(started, { type: "succeeded" }, 2.5), store.usage.record()]);
        counts.committed += started.length;
        const least = counts.committed;
        const [{ costMs }] = (await service.usage({ ...always, by: [] })).rows;
        expect(costMs / 2.5).toBeGreaterThanOrEqual(least);
        expect(costMs / 2.5).toBeLessThanOrEqual(counts.sent);
      }
    }),
  );
  await recordAfter(first, 60_000);
  expect((await service.usage({ ...always, by: [] })).rows).toMatchObject([{ attempts: 180, costMs: 450 }]);
  const { points, totals } = await service.history({ step: "1m" });
  expect(totals).toMatchObject([{ finished: 180, started: 180, slotMs: 450 }]);
  expect(Math.max(...points.map((point) => point.heldMs.noWorker))).toBeLessThanOrEqual(60_000 * 5);
  const unserved = await service.history({ tenant: "unserved", step: "1m" });
  expect(Math.max(...unserved.points.map((point) => point.heldMs.noWorker))).toBe(60_000);
  expect(unserved.totals[0].heldMs.noWorker).toBeGreaterThan(((await first.usage.nowMs()) - beganMs) / 2);
});

it("a history that outgrows its bound grows coarser early, and loses none of its sums", async () => {
  const store = await openStore();
  const h = createHarness(store);
  const { driver } = connect({ connectionString: postgresUrl(), schema: store.schema });
  atTestEnd(() => driver.close());
  await goTo(store, "2040-01-01T10:00:00Z");
  for (let minute = 0; minute < 25; minute++) {
    await h.addAll(Array.from({ length: 10 }, (_, n) => ({ tenant: `tenant-${n}` })));
    await h.finish(await h.start());
    await recordAfter(store, 60_000);
  }
  const age = createAgeing(driver, 100);
  while (await age(400 * 86_400_000));

  const { points } = await createService(store).history({ tenant: "tenant-3", step: "1m" });
  expect(points.map(({ stepMs, finished }) => [stepMs / 60_000, finished])).toEqual([
    [10, 10],
    [10, 10],
    ...Array(5).fill([1, 1]),
  ]);
});
