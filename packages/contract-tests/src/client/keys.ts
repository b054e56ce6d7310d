import { expect } from "vitest";
import { idsOf, job, jobs, only, type RouteTest, refused } from "./harness.js";

export function keyCases(test: RouteTest): void {
  test("with a queueing lock one job waits and several may run", async ({ service, add, start }) => {
    const keyed = { queueingLock: "sync" };
    const first = await add(keyed);
    expect(await service.submit([job(keyed)])).toEqual([{ id: first, outcome: "duplicate" }]);
    expect(idsOf(await start())).toEqual([first]);
    const second = await add(keyed);
    expect(idsOf(await start())).toEqual([second]);
  });

  test("replace keeps the last input, and puts the job off no longer than maxWait", async (harness) => {
    const { service, store, add, start } = harness;
    const queueingLock = { key: "sync", onConflict: "replace", maxWait: "5m" } as const;
    const id = await add({ queueingLock, delay: "1m", inputJson: "1" });
    const again = job({ queueingLock, delay: "1h", inputJson: "2" });
    expect(await service.submit([again])).toEqual([{ id, outcome: "replaced" }]);
    await store.advanceClock(120_000);
    expect(await start()).toEqual([]);
    await store.advanceClock(181_000);
    expect(only(await start())).toMatchObject({ jobId: id, input: "2" });
  });

  test("G4: a lock runs its jobs one at a time, by priority, and a waiter names the holder", async (harness) => {
    const { service, add, start, finish } = harness;
    const first = await add({ lock: "account" });
    const holder = await start();
    const last = await add({ lock: "account", priority: 5 });
    const next = await add({ lock: "account", name: "other" });
    const elsewhere = await add({ lock: "account", tenant: "other" });
    expect(idsOf(await start())).toEqual([elsewhere]);
    expect(await service.status(next)).toMatchObject({
      state: "blocked",
      reason: { code: "lock_held", key: "account", jobId: first },
    });

    await finish(holder);
    const second = await start();
    expect(idsOf(second)).toEqual([next]);
    await finish(second);
    expect(idsOf(await start())).toEqual([last]);
  });

  test("G4: a global concurrency limit spans tenants, and blocks or discards", async (harness) => {
    const { service, add, start, finish } = harness;
    const concurrency = { key: "api", limit: 2, scope: "global" } as const;
    await service.submit(["a", "b", "c"].map((tenant) => job({ tenant, concurrency })));
    const running = await start();
    expect(running).toHaveLength(2);
    const spare = await add({ concurrency: { ...concurrency, onConflict: "discard" } });
    expect(await start()).toEqual([]);
    expect((await service.status(spare)).state).toBe("cancelled");
    await finish(running);
    expect(await start()).toHaveLength(1);
  });

  test("G4: a cap, a rate and a pause each hold jobs back, and the reason says which", async (harness) => {
    const { service, start, register } = harness;
    await register();
    await service.tenants.set("capped", { cap: 2 });
    await service.tenants.set("slow", { rate: { limit: 1, per: "1h" } });
    await service.tenants.set("paused", { paused: true });
    await service.submit(["capped", "slow", "paused"].flatMap((tenant) => jobs(3, { tenant })));
    expect((await start()).map(({ tenant }) => tenant).sort()).toEqual(["capped", "capped", "slow"]);

    const waiting = (await service.jobs.list({ state: "ready" })).jobs;
    expect(Object.fromEntries(waiting.map(({ tenant, reason }) => [tenant, reason?.code]))).toEqual({
      capped: "tenant_cap",
      slow: "tenant_rate",
      paused: "tenant_paused",
    });
    await service.tenants.set("capped", { cap: null });
    await service.tenants.set("paused", { paused: false });
    expect(await start()).toHaveLength(4);
  });

  test("a job that nothing holds back waits for a worker of its size, or for its turn", async (harness) => {
    const { service, add, intake, register } = harness;
    await register();
    const [small, large] = [await add(), await add({ size: "lg" })];
    await intake();
    expect((await service.status(small)).reason?.code).toBe("waiting_turn");
    expect((await service.status(large)).reason?.code).toBe("no_worker");
  });

  test("a batch that would pass a tenant's backlog is refused whole", async ({ service, start }) => {
    await service.tenants.set("acme", { maxBacklog: 3 });
    await service.submit(jobs(2));
    await refused(service.submit([job({ tenant: "other" }), ...jobs(2)]), "backlog_full", "acme");
    expect(await service.jobs.count()).toBe(2);
    await start();
    expect(await service.submit(jobs(3))).toHaveLength(3);
  });
}
