import type { KeyQuery, KeyRef } from "@evenkeel/core";
import { expect } from "vitest";
import { idsOf, only, type StoreTest } from "./harness.js";
import { apiRate, keysOf, minuteMs, nextWindow, rated, reopenMs, seatsOf } from "./key-harness.js";

export function keyCases(test: StoreTest): void {
  test("a key shows its limit, its use, its waiting jobs and each tenant's part, until it is idle", async (h) => {
    await h.store.tenants.set("gold", { tier: "gold" });
    await h.add({ ...rated(10, { units: 6 }), tenant: "gold", concurrency: seatsOf(2) });
    const running = await h.start();
    await h.addMany(3, rated(10, { units: 3 }));
    running.push(...(await h.start()));
    expect((await keysOf(h).list({}, { limit: 10 })).keys).toMatchObject([
      {
        kind: "concurrency",
        limit: 2,
        per: null,
        used: 1,
        tenants: [{ tenant: "gold", weight: 8, used: 1 }],
      },
      {
        ...apiRate,
        scope: "global",
        limit: 10,
        per: minuteMs,
        overridden: false,
        paused: false,
        throttledUntil: null,
        used: 9,
        waiting: 2,
        tenants: [
          { tenant: "gold", weight: 8, used: 6, waiting: 0 },
          { tenant: "acme", weight: 1, used: 3, waiting: 2 },
        ],
      },
    ]);
    await h.finish(running);
    await nextWindow(h);
    await h.store.advanceClock(reopenMs);
    expect(await keysOf(h).list({}, { limit: 10 })).toEqual({ keys: [], next: null });
    expect(await keysOf(h).get(apiRate)).toBeNull();
  });

  test("keys are listed a page at a time, by kind, scope, tenant and name", async (h) => {
    const odd = '😀:1:"%';
    for (const tenant of ["a", "a:", odd])
      await h.add({
        tenant,
        ...rated(5, { scope: "tenant", key: "b:c" }),
        lock: { key: "c", scope: "tenant", mode: "ordered" },
      });
    await h.add(rated(5, { key: "c" }));
    await h.intake();
    const list = async (query: KeyQuery) => {
      const names: string[] = [];
      for (let after: string | null | undefined; after !== null; ) {
        const page = await keysOf(h).list(query, { after, limit: 2 });
        names.push(...page.keys.map(({ kind, tenant, key }) => `${kind} ${tenant} ${key}`));
        after = page.next;
      }
      return names.sort();
    };
    expect(await list({})).toHaveLength(7);
    expect(await list({ scope: "global" })).toEqual(["rate null c"]);
    expect(await list({ tenants: ["a", odd], kind: "lock" })).toEqual(["lock a c", `lock ${odd} c`]);
    expect(await list({ tenants: [] })).toEqual([]);
    expect(await list({ key: "c", kind: "rate" })).toEqual(["rate null c"]);
    expect(await list({ prefix: "b:", scope: "tenant" })).toHaveLength(3);
    expect(await keysOf(h).get({ kind: "lock", key: "c", tenant: odd })).toMatchObject({
      limit: 1,
      waiting: 1,
    });
  });

  test("an override holds for the jobs that already wait, until it is cleared", async (h) => {
    await h.addMany(20, rated(2));
    expect(await h.start()).toHaveLength(2);
    expect(await keysOf(h).set(apiRate, { limit: 5 })).toMatchObject({
      limit: 5,
      per: minuteMs,
      overridden: true,
    });
    expect(await h.start()).toHaveLength(3);
    await keysOf(h).set(apiRate, { limit: 6, perMs: 10 * minuteMs });
    expect(await nextWindow(h)).toHaveLength(1);
    expect(await keysOf(h).set(apiRate, null)).toMatchObject({ limit: 2, overridden: false });
    expect(await nextWindow(h)).toHaveLength(2);
  });

  test("a job of more units than an override allows starts alone", async (h) => {
    await keysOf(h).set(apiRate, { limit: 10 });
    await h.addMany(2, rated(100, { units: 50 }));
    expect([(await h.start()).length, (await nextWindow(h)).length]).toEqual([1, 1]);
  });

  test("a concurrency limit can be raised and lowered, and a lock has none to set", async (h) => {
    const ref: KeyRef = { ...apiRate, kind: "concurrency" };
    await h.addMany(9, { concurrency: seatsOf(1) });
    await h.start();
    await keysOf(h).set(ref, { limit: 3 });
    const more = await h.start();
    expect(more).toHaveLength(2);
    await keysOf(h).set(ref, { limit: 2 });
    await h.finish(more);
    expect(await h.start()).toHaveLength(1);
    await expect(keysOf(h).set(ref, { limit: 2, perMs: 5 })).rejects.toMatchObject({ code: "invalid_input" });
    await expect(keysOf(h).set({ ...ref, kind: "lock" }, { limit: 2 })).rejects.toMatchObject({
      code: "invalid_input",
    });
  });

  for (const [name, kind, job] of [
    ["rate limit", "rate", rated(5)],
    ["concurrency key", "concurrency", { concurrency: seatsOf(5) }],
    ["key that discards", "concurrency", { concurrency: { ...seatsOf(5), onConflict: "discard" } }],
    ["mutex", "lock", { lock: { key: "api", scope: "global", mode: "mutex" } }],
    ["ordered lock", "lock", { lock: { key: "api", scope: "global", mode: "ordered" } }],
  ] as const) {
    test(`a paused ${name} starts nothing and asks for no worker, until it is resumed`, async (h) => {
      const ref = { ...apiRate, kind };
      const [first = ""] = await h.addMany(2, job);
      await h.intake();
      expect(await keysOf(h).setPaused(ref, true)).toMatchObject({ paused: true, waiting: 2 });
      await h.intake();
      expect(only(await h.store.insight.lanes()).runnable).toBe(0);
      expect((await h.status(first)).reason).toMatchObject({ code: "key_paused", key: "api" });
      const plain = await h.add();
      expect(idsOf(await h.start())).toEqual([plain]);
      await keysOf(h).setPaused(ref, false);
      expect(idsOf(await h.start(1))).toEqual([first]);
    });
  }

  test("a deleted tenant leaves no key, and no part of a global one", async (h) => {
    await h.addMany(3, {
      rateLimits: [...(rated(2).rateLimits ?? []), ...(rated(2, { scope: "tenant" }).rateLimits ?? [])],
    });
    await h.finish(await h.start());
    await keysOf(h).setPaused({ ...apiRate, tenant: "acme" }, true);
    await h.store.tenants.delete("acme");
    while ((await h.store.upkeep.purge()).more);
    expect((await keysOf(h).list({}, { limit: 10 })).keys).toMatchObject([
      { ...apiRate, used: 2, tenants: [] },
    ]);
  });
}
