import type { Leader, ProcessIdentity } from "@evenkeel/core";
import { expect } from "vitest";
import { idsOf, only, type StoreTest } from "./harness.js";

const worker: ProcessIdentity = {
  id: "worker",
  kind: "worker",
  host: "h",
  pid: 7,
  size: "md",
  queues: ["default", 'a,"b'],
  slots: 4,
};
const dispatcher: ProcessIdentity = {
  id: "d",
  kind: "dispatcher",
  host: "h",
  pid: 8,
  size: null,
  queues: [],
  slots: 0,
};

export function administrationCases(test: StoreTest): void {
  test("a tenant shows its own limits, those in force, and its weight", async (h) => {
    const rate = { limit: 5, per: 1_000 };
    expect(await h.store.tiers.set("gold", { cap: 9, rate })).toEqual({
      name: "gold",
      weight: 8,
      cap: 9,
      rate,
      maxBacklog: null,
      usageAllowance: null,
    });
    expect(await h.store.tenants.set("acme", { tier: "gold", multiplier: 1.5, cap: 2 })).toMatchObject({
      id: "acme",
      cap: 2,
      rate: null,
      effective: { cap: 2, rate, maxBacklog: null },
      weight: 12,
    });
    expect((await h.store.tiers.list()).map(({ name }) => name)).toEqual([
      "free",
      "bronze",
      "silver",
      "gold",
      "diamond",
    ]);
    await expect(h.store.tenants.set("acme", { tier: "glod" })).rejects.toMatchObject({
      code: "invalid_input",
      field: "tier",
    });
  });

  test("tenants and queues are listed from their first submit on", async (h) => {
    const { tenants, queues } = h.store;
    await tenants.set("ab", {});
    await h.addAll([{ tenant: "a%" }, { tenant: "ac" }, { tenant: "ac", delayMs: 60_000 }, { tenant: "b" }]);
    await queues.setPaused("idle", true);
    for (const step of [async () => {}, h.intake]) {
      await step();
      const names = async (page: object) =>
        (await tenants.list({ limit: 9, ...page })).tenants.map(({ id }) => id);
      expect(await tenants.get("ac")).toMatchObject({ tier: "free", weight: 1, backlog: 2, running: 0 });
      expect(await tenants.get("nobody")).toBeNull();
      const { next } = await tenants.list({ limit: 2 });
      expect(await names({ after: next })).toEqual(["ac", "b"]);
      expect(await names({ prefix: "a" })).toEqual(["a%", "ab", "ac"]);
      expect(await names({ prefix: "a%" })).toEqual(["a%"]);
      expect(await names({ ids: ["b", "nobody", "ab"] })).toEqual(["ab", "b"]);
      expect(await queues.list()).toEqual([
        { name: "default", paused: false, scheduled: 1, ready: 3, blocked: 0, running: 0 },
        { name: "idle", paused: true, scheduled: 0, ready: 0, blocked: 0, running: 0 },
      ]);
    }
  });

  test("processes are listed with their jobs while they beat, and pruned once they stop", async (h) => {
    const { processes } = h.store;
    await processes.beat([worker, dispatcher], 20_000);
    await h.addMany(101);
    const started = idsOf(await h.start(101));
    const [listed, working] = await processes.list();
    expect(listed).toMatchObject({ ...dispatcher, running: 0, jobs: [] });
    expect(working).toMatchObject({ ...worker, running: 101 });
    expect(working?.jobs.filter((id) => started.includes(id))).toHaveLength(100);

    await h.store.advanceClock(20_000);
    await processes.beat([worker], 20_000);
    const alive = only(await processes.list());
    expect(alive.startedAt).toEqual(working?.startedAt);
    expect(+alive.seenAt - +alive.startedAt).toBeGreaterThanOrEqual(20_000);
    expect([await processes.prune(), await processes.prune()]).toEqual([1, 0]);
    await processes.remove([worker.id]);
    expect(await processes.list()).toEqual([]);
  });

  test("a store that has leaders gives each version one at a time, until its term ends or it lets go", async (h) => {
    const { leaders } = h.store;
    if (!leaders) return;
    const first = {
      id: "first",
      host: "a",
      urls: ["grpc://a:1", "grpc://[::1]:1"],
      secret: "1",
      fingerprint: null,
    };
    const second = { id: "second", host: "b", urls: [], secret: "2", fingerprint: "AB:CD" };
    const claim = (leader: Leader, termMs = 3_600_000) => leaders.claim("1", leader, termMs);
    expect([await claim(first), await claim(second), await claim(first)]).toEqual([true, false, true]);
    await leaders.release(second.id);
    expect([await leaders.get("1"), await leaders.get("2")]).toEqual([first, null]);

    await claim(first, 0);
    expect([await leaders.get("1"), await claim(second), await leaders.get("1")]).toEqual([
      null,
      true,
      second,
    ]);
    await leaders.release(second.id);
    expect(await leaders.get("1")).toBeNull();
  });

  test("lanes and shares show who runs, who waits, and what limits them", async (h) => {
    const { tenants, insight } = h.store;
    await h.store.processes.beat([worker], 20_000);
    await tenants.set("capped", { cap: 2, tier: "gold" });
    await tenants.set("rated", { rate: { limit: 1, per: 600_000 } });
    await tenants.set("paused", { paused: true });
    for (const tenant of ["capped", "rated", "paused"]) await h.addMany(5, { tenant });
    expect(await h.start()).toHaveLength(3);
    await tenants.set("next", { cap: 3 });
    await h.addMany(5, { tenant: "next" });
    await h.add({ size: "lg" });
    await h.intake();

    expect(await insight.lanes()).toMatchObject([
      {
        queue: "default",
        size: "sm",
        paused: false,
        ready: 17,
        running: 3,
        runnable: 3,
        workers: 1,
        slots: 4,
      },
      { size: "lg", ready: 1, runnable: 1, workers: 0, slots: 0 },
    ]);
    const lane = { queue: "default", size: "sm" } as const;
    expect((await insight.shares(lane, 10)).shares).toMatchObject([
      { tenant: "capped", tier: "gold", weight: 8, running: 2, ready: 3, limitedBy: "tenant_cap" },
      { tenant: "rated", running: 1, limitedBy: "tenant_rate" },
      { tenant: "next", running: 0, backlog: 5, limitedBy: null },
      { tenant: "paused", limitedBy: "tenant_paused" },
    ]);
    expect(await insight.shares(lane, 1)).toMatchObject({
      totalWeight: 10,
      activeTenants: 3,
      shares: [{ tenant: "capped" }],
    });
    expect(await insight.shares({ queue: "none", size: "sm" }, 1)).toMatchObject({
      totalWeight: 0,
      shares: [],
    });
    await h.store.queues.setPaused("default", true);
    expect((await insight.lanes())[0]).toMatchObject({ paused: true, runnable: 0 });
  });

  test("a healthy store passes its check, has nothing to migrate and fails no diagnosis", async (h) => {
    await h.store.check({ connections: 1 });
    expect(await h.store.migrate()).toEqual({ applied: [] });
    const findings = await h.store.insight.diagnose();
    expect(findings.length).toBeGreaterThan(0);
    expect(findings.filter(({ level }) => level === "fail")).toEqual([]);
  });
}
