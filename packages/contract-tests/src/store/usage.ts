import type { NewJob, UsageQuery } from "@evenkeel/core";
import { expect } from "vitest";
import { failure, type Harness, leaseMs, type StoreTest } from "./harness.js";
import { dayMs, goTo, readerOf, recordAfter, retainUsage } from "./remembering.js";

const always = { from: "2039-06", to: "2042-06" };

const rowsOf = async ({ store }: Harness, query: UsageQuery) =>
  (await readerOf(store).usage({ ...always, ...query })).rows;

/** Runs one job that takes `slotMs`. */
async function run(h: Harness, slotMs: number, fields: Partial<NewJob> = {}): Promise<void> {
  await h.add(fields);
  const started = await h.start();
  await h.store.advanceClock(slotMs);
  await h.finish(started, { type: "succeeded" }, slotMs);
}

export function usageCases(test: StoreTest): void {
  test("usage equals the jobs' own costs however their attempts end, at once and after they have gone", async (h) => {
    await goTo(h.store, "2040-01-10T10:00:00Z");
    const names = ["cancelled", "discarded", "lost", "retried", "snoozed", "unstarted"];
    const backoff = { initialMs: 0, factor: 1, maxMs: 0 };
    const ids = await h.addAll(
      names.map((name) => ({ name, backoff, maxAttempts: name === "lost" ? 1 : 2 })),
    );
    const started = await h.start(5);
    const of = (name: string) => started.filter((job) => job.name === name);
    await h.start(1, { prefetch: true });
    await h.store.changes.cancel([ids[0], ids[5]] as string[]);
    await h.store.advanceClock(1_000);
    await h.report(started, { slotMs: 100.1, cpuMs: 0.7 });
    await h.finish(of("cancelled"), { type: "cancelled" }, 200.2);
    await h.finish(of("discarded"), { type: "discarded", message: "" }, 300.3);
    await h.finish(of("snoozed"), { type: "snoozed", delayMs: dayMs }, 400.4);
    for (let repeats = 0; repeats < 2; repeats++) await h.finish(of("retried"), failure(), 500.5);
    const again = await h.start();
    await h.store.advanceClock(leaseMs + 1_000);
    await h.report(again, { slotMs: 0.2, cpuMs: 0.1, outcome: { type: "succeeded" } });
    await h.store.rounds.reap();

    const jobs = await Promise.all(ids.slice(0, 5).map(h.status));
    const counts = [
      [1, 0, 0],
      [1, 0, 1],
      [1, 0, 1],
      [2, 1, 1],
      [1, 0, 0],
    ];
    const expected = jobs.map(({ name, costMs, cpuMs }, index) => {
      const [attempts, succeeded, failed] = counts[index] ?? [];
      return {
        name,
        attempts,
        succeeded,
        failed,
        costMs,
        cpuMs,
        slotMs: name === "retried" ? 500.7 : costMs,
      };
    });
    expect(expected[3]).toMatchObject({ costMs: 501.5, cpuMs: 0.8 });
    expect(await rowsOf(h, { by: ["name"] })).toEqual(expected);
    for (const ms of [60_000, 2 * dayMs, 397 * dayMs]) {
      await recordAfter(h.store, ms);
      await retainUsage(h.store);
      expect(await rowsOf(h, { by: ["name"] })).toEqual(expected);
      expect(await rowsOf(h, { by: ["name"], tenant: "acme" })).toEqual(expected);
    }
    await h.store.advanceClock(2 * dayMs);
    await retainUsage(h.store);
    expect(await rowsOf(h, { by: [] })).toEqual([]);
    expect(await rowsOf(h, { by: ["hour", "tenant"] })).toEqual([]);
  });

  test("days and months begin at midnight in the given zone, wherever the usage is kept", async (h) => {
    // Midnight is at 18:15 UTC in Kathmandu, and at 18:30 in Kolkata.
    for (const [index, time] of ["18:10", "18:20", "18:40", "18:50"].entries()) {
      await goTo(h.store, `2040-01-31T${time}:00Z`);
      await run(h, 10 ** index);
      if (index === 1) await recordAfter(h.store, 60_000);
    }
    await goTo(h.store, "2040-02-03T12:00:00Z");
    await run(h, 10_000);
    const costs = async (by: "hour" | "day" | "month", timeZone: string, range = {}) =>
      Object.fromEntries(
        (await rowsOf(h, { by: [by], timeZone, ...range })).map((row) => [row[by], row.costMs]),
      );
    for (let pass = 0; pass < 2; pass++) {
      expect(await costs("month", "UTC")).toEqual({ "2040-01": 1_111, "2040-02": 10_000 });
      expect(await costs("month", "Asia/Kathmandu")).toEqual({ "2040-01": 1, "2040-02": 11_110 });
      const january = { from: "2040-01", to: "2040-02" };
      expect(await costs("day", "Asia/Kolkata", january)).toEqual({ "2040-01-31": 11 });
      expect(await costs("hour", "Asia/Kolkata", { from: "2040-02-01", to: "2040-02-02" })).toEqual({
        "2040-02-01T00:00:00+05:30": 1_100,
      });
      const quarter = { from: "2040-01-31T18:31:00Z", to: "2040-01-31T18:32:00Z" };
      expect(await costs("hour", "UTC", quarter)).toEqual({ "2040-01-31T18:00:00Z": 100 });
      await recordAfter(h.store, dayMs);
    }
  });

  test("any name comes back as it was, and pages have every row once", async (h) => {
    await goTo(h.store, "2040-01-01T10:00:00Z");
    const names = [" a, b ", '"', "(x)", "NULL", "\\", '\\"{é}\n'];
    for (let day = 0; day < 2; day++) {
      await h.addAll(names.map((name) => ({ name, tenant: name })));
      await h.finish(await h.start());
      if (day === 0) await recordAfter(h.store, 3 * dayMs);
    }
    const query = { ...always, by: ["size", "tenant", "name", "day"], limit: 4 } as const;
    const rows = [];
    for (let after: string | null | undefined; after !== null; ) {
      const page = await readerOf(h.store).usage({ ...query, after });
      rows.push(...page.rows);
      after = page.next;
    }
    const days = ["2040-01-01", "2040-01-04"];
    expect(rows).toMatchObject(
      days.flatMap((day) => names.map((name) => ({ day, tenant: name, name, attempts: 1 }))),
    );
    for (const tenant of names) expect(await rowsOf(h, { tenant })).toMatchObject([{ tenant, attempts: 2 }]);
  });

  test("a deleted tenant's usage stays until it is erased, and then its last jobs leave none", async (h) => {
    await goTo(h.store, "2040-01-01T10:00:00Z");
    await run(h, 5, { tenant: "other" });
    await run(h, 10);
    await recordAfter(h.store, dayMs);
    await run(h, 20);
    await h.add();
    const running = await h.start();
    await h.store.tenants.delete("acme");
    expect(await rowsOf(h, { tenant: "acme" })).toMatchObject([{ costMs: 30 }]);

    expect([await h.store.usage?.erase("acme"), await h.store.usage?.erase("nobody")]).toEqual([true, false]);
    await h.store.advanceClock(1_000);
    await h.store.tenants.set("acme", {});
    await h.finish(running, { type: "cancelled" }, 40);
    await run(h, 80);
    for (let pass = 0; pass < 2; pass++) {
      expect(await rowsOf(h, {})).toMatchObject([{ tenant: "acme", costMs: 80 }, { costMs: 5 }]);
      expect(await rowsOf(h, { by: [] })).toMatchObject([{ attempts: 2, costMs: 85 }]);
      const { totals } = await readerOf(h.store).history({ ...always, by: "tenant" });
      expect(totals).toMatchObject([{ tenant: "acme", slotMs: 80, started: 1 }, { slotMs: 5 }]);
      await recordAfter(h.store, dayMs);
    }
  });
}
