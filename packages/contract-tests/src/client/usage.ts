import type { HistoryQuery, UsageQuery } from "@evenkeel/core";
import { expect } from "vitest";
import { goTo } from "../store/remembering.js";
import { failure, type RouteTest, refused } from "./harness.js";

export function usageCases(test: RouteTest): void {
  test("usage and history tell what ran, and outlast a tenant unless told otherwise", async (h) => {
    const { service, store } = h;
    await goTo(store, "2040-01-31T23:30:00Z");
    for (const tenant of ["acme", "globex"]) await h.add({ tenant });
    const started = await h.start();
    await store.advanceClock(1_000);
    await h.report(started.slice(0, 1), { slotMs: 250.5, cpuMs: 7, outcome: { type: "succeeded" } });
    await h.report(started.slice(1), { slotMs: 30, outcome: failure() });

    const acme = { attempts: 1, succeeded: 1, failed: 0, slotMs: 250.5, cpuMs: 7, costMs: 250.5 };
    const query = { from: "2040-02", to: new Date("2040-03-01"), timeZone: "Europe/Paris", limit: 1 };
    const by = ["day", "tenant", "name", "queue", "size"] as const;
    const first = await service.usage({ ...query, by });
    const group = { day: "2040-02-01", tenant: "acme", name: "report", queue: "default", size: "sm" };
    expect(first.rows).toStrictEqual([{ ...group, ...acme }]);
    const second = await service.usage({ ...query, by, after: first.next as string });
    expect(second).toMatchObject({ rows: [{ tenant: "globex", failed: 1 }], next: null });
    expect((await service.usage({ by: [] })).rows).toMatchObject([{ attempts: 2, costMs: 280.5 }]);
    expect((await service.usage({ name: "other" })).rows).toEqual([]);

    const { points, totals, ...range } = await service.history({
      step: "1h",
      by: "tenant",
      top: 1,
      from: "2040-01-31",
    });
    expect(range).toEqual({ from: new Date("2040-01-31"), to: new Date("2040-02-01"), stepMs: 3_600_000 });
    const heldMs = { turn: 0, cap: 0, key: 0, pause: 0, noWorker: 0 };
    const point = {
      tenant: "acme",
      finished: 1,
      slotMs: 250.5,
      waitP95Ms: expect.any(Number),
      heldMs,
      heldBy: null,
    };
    expect([points, totals]).toMatchObject([[{ ...point, at: new Date("2040-01-31T23:00:00Z") }], [point]]);

    await service.tenants.delete("acme");
    expect((await service.usage({ tenant: "acme" })).rows).toEqual([{ tenant: "acme", ...acme }]);
    await service.tenants.delete("acme", { deleteUsage: true });
    expect((await service.usage()).rows).toMatchObject([{ tenant: "globex" }]);
    await refused(service.tenants.delete("never was", { deleteUsage: true }), "not_found");
  });

  test("a bad range, grouping, zone or step is refused by name", async ({ service }) => {
    const ranges = [
      [{ from: "2030-02", to: "2030-01" }, "from must come before to"],
      [{ from: "2999-01" }, "from must come before to"],
      [{ from: "1970-01-01" }, "at most 1830 days"],
      [{ from: "2030-02-30" }, "from must be"],
      [{ to: "yesterday" }, "to must be"],
      [{ tenant: "" }, "tenant must be"],
      [{ tennant: "acme" }, "tennant"],
    ] as const;
    const usage = [
      [{ by: ["week"] }, '"week"'],
      [{ by: ["day", "month"] }, "only one of"],
      [{ timeZone: "Mars/Olympus" }, "timeZone"],
      [{ limit: 0 }, "limit"],
      [{ after: "abc" }, "after"],
    ] as const;
    const history = [
      [{ step: "90s" }, "step"],
      [{ step: 0 }, "step"],
      [{ from: "2030-01", to: "2030-02", step: "1m" }, "Use a step of 30m"],
      [{ by: "name" }, "by"],
      [{ top: 5 }, "top needs by"],
    ] as const;
    for (const [query, words] of [...ranges, ...usage])
      await refused(service.usage(query as UsageQuery), "invalid_input", words);
    for (const [query, words] of [...ranges, ...history])
      await refused(service.history(query as HistoryQuery), "invalid_input", words);
  });
}
