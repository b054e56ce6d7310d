import { expect } from "vitest";
import { idsOf, job, only, type RouteTest, refused, workerId } from "./harness.js";

const noLimits = { cap: null, rate: null, maxBacklog: null, usageAllowance: null };

export function administrationCases(test: RouteTest): void {
  test("setting a tenant changes the fields given, and null clears a limit", async ({ service }) => {
    await refused(service.tenants.get("acme"), "not_found", "acme");
    expect(await service.tenants.set("acme", {})).toEqual({
      id: "acme",
      tier: "free",
      multiplier: 1,
      paused: false,
      ...noLimits,
      effective: noLimits,
      weight: 1,
      running: 0,
      backlog: 0,
      recentUsageMs: 0,
    });
    await service.tenants.set("acme", {
      cap: 10,
      rate: { limit: 5, per: "1m" },
      maxBacklog: 7,
      usageAllowance: "2h",
    });
    await service.tenants.set("acme", { tier: "gold", multiplier: 1.5 });
    expect(await service.tenants.get("acme")).toMatchObject({
      tier: "gold",
      weight: 12,
      cap: 10,
      rate: { limit: 5, per: 60_000 },
      maxBacklog: 7,
      usageAllowance: 7_200_000,
    });
    expect(await service.tenants.set("acme", noLimits)).toMatchObject({ tier: "gold", ...noLimits });
  });

  test("a tier is data, and gives its tenants the limits that they do not set", async ({ service }) => {
    const weights = Object.fromEntries(
      (await service.tiers.list()).map(({ name, weight }) => [name, weight]),
    );
    expect(weights).toEqual({ free: 1, bronze: 2, silver: 4, gold: 8, diamond: 16 });
    await refused(service.tiers.set("trial", { cap: 1 }), "invalid_input", "weight");
    await service.tiers.set("trial", { weight: 0.5, cap: 1 });
    expect(await service.tiers.set("trial", { maxBacklog: 9 })).toEqual({
      ...noLimits,
      name: "trial",
      weight: 0.5,
      cap: 1,
      maxBacklog: 9,
    });
    expect(await service.tenants.set("acme", { tier: "trial", cap: 3 })).toMatchObject({
      weight: 0.5,
      maxBacklog: null,
      effective: { cap: 3, maxBacklog: 9 },
    });
  });

  test("a tier's totalCap is set and taken away, and no tenant has one", async ({ service, store }) => {
    await refused(service.tiers.set("free", { totalCap: 0 }), "invalid_input", "totalCap");
    await refused(service.tenants.set("acme", { totalCap: 2 } as object), "invalid_input", "totalCap");
    if (!store.tiers.hasTotalCap) {
      await refused(service.tiers.set("free", { totalCap: 2 }), "invalid_input", "totalCap");
      return;
    }
    await service.tiers.set("free", { totalCap: 2 });
    expect(await service.tiers.set("free", { cap: 1 })).toMatchObject({ cap: 1, totalCap: 2 });
    expect(await service.tiers.set("free", { totalCap: null })).not.toHaveProperty("totalCap");
  });

  test("tenants are listed by id, in pages, with those that a submit created", async ({
    service,
    add,
    intake,
  }) => {
    for (const id of ["a_2", "b", "ax"]) await service.tenants.set(id, {});
    await add({ tenant: "a_1" });
    await intake();
    const first = await service.tenants.list({ prefix: "a_", limit: 1 });
    expect(first.tenants).toMatchObject([{ id: "a_1", backlog: 1 }]);
    const rest = await service.tenants.list({ prefix: "a_", after: first.next ?? undefined });
    expect(rest).toMatchObject({ tenants: [{ id: "a_2" }], next: null });
  });

  test("a deleted tenant loses its jobs and schedules, ends its waits, and is refused until set again", async (harness) => {
    const { service, store, add, intake, start, signal } = harness;
    const id = await add();
    await intake();
    await service.schedules.set({ tenant: "acme", key: "k", name: "report", cron: "0 0 * * *" });
    const wait = service.settled(id, { signal }).then(
      ({ state }) => state,
      ({ code }) => code,
    );
    const kept = await add({ tenant: "other" });

    await service.tenants.delete("acme");
    await refused(service.submit([job()]), "conflict", "acme");
    expect(idsOf(await start())).toEqual([kept]);
    while ((await store.upkeep.purge()).more);
    expect(["cancelled", "not_found"]).toContain(await wait);
    await refused(service.status(id), "not_found");
    await refused(service.tenants.get("acme"), "not_found");
    await refused(service.tenants.delete("never was"), "not_found");
    expect((await service.schedules.list()).schedules).toEqual([]);

    await service.tenants.set("acme", {});
    expect(only(await service.submit([job()])).outcome).toBe("created");
  });

  test("a paused queue takes submits and lets running jobs finish, but starts nothing", async (harness) => {
    const { service, add, start, finish } = harness;
    const first = await add({ queue: "mail" });
    const running = await start();
    expect(await service.queues.pause("mail")).toMatchObject({ name: "mail", paused: true, running: 1 });
    const held = await add({ queue: "mail" });
    await finish(running);
    expect(await start()).toEqual([]);
    expect((await service.status(first)).state).toBe("succeeded");
    expect((await service.status(held)).reason?.code).toBe("queue_paused");
    expect(await service.queues.list()).toContainEqual({
      name: "mail",
      paused: true,
      scheduled: 0,
      ready: 1,
      blocked: 0,
      running: 0,
    });
    expect((await service.queues.resume("mail")).paused).toBe(false);
    expect(idsOf(await start())).toEqual([held]);
  });

  test("workers are listed with their running jobs, and sinks with their lag", async (harness) => {
    const { service, store, add, start, register } = harness;
    await register();
    await store.sinks.claim("audit", "replica", 600_000);
    const id = await add();
    await start();
    expect(await service.processes.list()).toEqual([
      {
        id: workerId,
        kind: "worker",
        host: "box",
        pid: 7,
        size: "md",
        queues: ["default"],
        slots: 4,
        startedAt: expect.any(Date),
        seenAt: expect.any(Date),
        running: 1,
        jobs: [id],
      },
    ]);
    expect(await service.sinks.list()).toEqual([
      {
        name: "audit",
        cursor: "0",
        owner: "replica",
        lagEvents: 2,
        lagMs: expect.any(Number),
        lastError: null,
      },
    ]);
  });
}
