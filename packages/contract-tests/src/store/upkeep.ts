import { expect } from "vitest";
import { failure, type Harness, idsOf, newJob, only, type StoreTest } from "./harness.js";

const dayMs = 86_400_000;
const retention = { succeeded: dayMs, cancelled: 2 * dayMs, failed: 3 * dayMs, events: 9 * dayMs };
const timing = { key: "k", cron: "* * * * *", timeZone: "UTC", missed: "once", overlap: "allow" } as const;

async function purgeAll(h: Harness): Promise<void> {
  for (let passes = 0; (await h.store.upkeep.purge()).more; passes++) expect(passes).toBeLessThan(100);
}

export function upkeepCases(test: StoreTest): void {
  test("each final state has its own retention, which frees the job's key, and waiting jobs stay", async (h) => {
    const succeeded = await h.add({ idempotencyKey: "k" });
    await h.finish(await h.start());
    const failed = await h.add({ maxAttempts: 1 });
    await h.finish(await h.start(), failure());
    const [cancelled = "", waiting] = await h.addMany(2);
    await h.store.changes.cancel([cancelled]);
    expect(await h.store.upkeep.retain(retention)).toEqual({ jobs: 0, events: 0, more: false });
    for (const id of [succeeded, cancelled, failed]) {
      await h.store.advanceClock(dayMs);
      expect(await h.store.upkeep.retain(retention)).toMatchObject({ jobs: 1 });
      expect(await h.store.jobs.get(id)).toBeNull();
    }
    expect(idsOf(await h.start())).toEqual([waiting]);
    expect(await h.add({ idempotencyKey: "k" })).not.toBe(succeeded);
  });

  test("delete removes finished jobs only", async (h) => {
    const ids = await h.addMany(3);
    const [first] = await h.start(2);
    await h.finish(first ? [first] : []);
    expect(await h.store.changes.delete([...ids, "nonsense"])).toEqual([ids[0]]);
    expect(await h.store.jobs.count({})).toBe(2);
  });

  test("when a retry and a delete race, each job gets one of them", async (h) => {
    const ids = await h.addMany(50);
    await h.store.changes.cancel(ids);
    const { retry, delete: remove } = h.store.changes;
    const [retried, removed] = await Promise.all([retry(ids), Promise.all(ids.map((id) => remove([id])))]);
    expect([...retried, ...removed.flat()].sort()).toEqual(ids.toSorted());
    expect(idsOf(await h.start()).sort()).toEqual(retried.sort());
  });

  test("deleting a tenant removes its jobs, events and schedules, and nobody else's", async (h) => {
    const { tenants, schedules, jobs } = h.store;
    await h.addAll([{}, { tenant: "other", name: "acme" }]);
    await h.finish(await h.start());
    const running = await h.add();
    const attempts = await h.start();
    await h.addMany(600, { delayMs: dayMs });
    await h.intake();
    await h.add();
    for (const tenant of ["acme", "other"]) await schedules.set({ ...timing, job: newJob({ tenant }) });
    const others = (await h.events()).filter(({ tenant }) => tenant === "other");

    expect([
      await tenants.delete("acme"),
      await tenants.delete("acme"),
      await tenants.delete("nobody"),
    ]).toEqual([true, false, false]);
    await purgeAll(h);
    expect((await jobs.ids({ tenants: ["acme"] }, { limit: 9 })).ids).toEqual([running]);
    expect(await h.report(attempts)).toEqual(["cancelled"]);
    await h.finish(attempts, { type: "cancelled" });
    await purgeAll(h);

    expect(await jobs.count({})).toBe(1);
    expect(await h.events()).toEqual(others);
    expect(await tenants.get("acme")).toBeNull();
    expect(only((await schedules.list({ limit: 9 })).schedules).tenant).toBe("other");
    expect(only(await h.store.queues.list())).toMatchObject({ scheduled: 0, ready: 0, running: 0 });
    await expect(h.add()).rejects.toMatchObject({ code: "conflict" });
    await expect(schedules.set({ ...timing, job: newJob() })).rejects.toMatchObject({ code: "conflict" });
  });

  test("a tenant that is set again starts afresh, even while its old jobs are being removed", async (h) => {
    const old = await h.add({ idempotencyKey: "k" });
    const attempts = await h.start();
    await h.store.tenants.delete("acme");
    await h.store.advanceClock(1);
    await h.store.tenants.set("acme", {});
    const fresh = await h.add({ idempotencyKey: "k" });
    expect(idsOf(await h.start())).toEqual([fresh]);
    await h.finish(attempts);
    await purgeAll(h);
    expect(await h.store.jobs.get(old)).toBeNull();
    expect(await h.add({ idempotencyKey: "k" })).toBe(fresh);
    expect((await h.events()).map(({ jobId }) => jobId)).toEqual([fresh, fresh]);
  });
}
