import { expect } from "vitest";
import { only, type RouteTest, refused } from "./harness.js";

const nightly = { tenant: "acme", key: "nightly", name: "report", cron: "30 2 * * *" };

export function scheduleCases(test: RouteTest): void {
  test("a schedule is read back with its options, and keys are per tenant", async ({ service }) => {
    const given = {
      ...nightly,
      timeZone: "Europe/Paris",
      missed: "skip",
      overlap: "skip",
      queue: "mail",
      priority: 2,
    } as const;
    const set = await service.schedules.set({
      ...given,
      inputJson: '{"b":1,"a":2}',
      timeout: "2m",
      backoff: { initial: "2s" },
      lock: "l",
      queueingLock: { key: "q", onConflict: "replace", maxWait: "1m" },
      concurrency: { key: "c", limit: 2 },
    });
    expect(set).toMatchObject({
      ...given,
      input: { b: 1, a: 2 },
      timeout: 120_000,
      backoff: { initial: 2_000 },
      lock: { key: "l" },
      queueingLock: { key: "q", onConflict: "replace", maxWait: 60_000 },
      concurrency: { key: "c", limit: 2 },
      lastRunAt: null,
      lastJobId: null,
    });
    expect(await service.schedules.get("acme", "nightly")).toEqual(set);
    expect(await service.schedules.set({ ...nightly, tenant: "other" })).toMatchObject({
      timeZone: "UTC",
      missed: "once",
      overlap: "allow",
    });
    expect(await service.schedules.list({ tenant: "acme" })).toEqual({ schedules: [set], next: null });

    await service.schedules.delete("acme", "nightly");
    await refused(service.schedules.get("acme", "nightly"), "not_found", "nightly");
    await refused(service.schedules.delete("acme", "nightly"), "not_found", "nightly");
    expect(only((await service.schedules.list()).schedules).tenant).toBe("other");
  });

  test("a local time that the clocks skip or repeat still comes once a day", async ({ service }) => {
    const newYork = { ...nightly, timeZone: "America/New_York" };
    const spring = await service.schedules.set(newYork, { from: "2027-03-13T00:00:00Z" });
    expect(spring.nextRuns.map((run) => run.toISOString().slice(0, 13))).toEqual([
      "2027-03-13T07",
      "2027-03-14T07",
      "2027-03-15T06",
      "2027-03-16T06",
      "2027-03-17T06",
    ]);
    await service.schedules.set({ ...newYork, cron: "30 1 * * *" });
    const autumn = await service.schedules.get("acme", "nightly", { from: new Date("2027-11-07T00:00:00Z") });
    expect(autumn.nextRuns.slice(0, 2)).toEqual([
      new Date("2027-11-07T05:30:00Z"),
      new Date("2027-11-08T06:30:00Z"),
    ]);
  });

  test("a timing that would be misread is refused, and any other abbreviation shows its zone", async ({
    service,
  }) => {
    const set = (timing: object) => service.schedules.set({ ...nightly, ...timing });
    await refused(set({ timeZone: "BST" }), "invalid_input", "Europe/London");
    await refused(set({ timeZone: "ast" }), "invalid_input", "America/Halifax");
    await refused(set({ cron: "0 12 * * ? *" }), "invalid_input", '"0 12 * * *"');
    const shown = {
      PST: "America/Los_Angeles",
      JST: "Asia/Tokyo",
      GMT: "GMT",
      "Asia/Kolkata": "Asia/Kolkata",
    };
    for (const [timeZone, zone] of Object.entries(shown))
      expect((await set({ timeZone })).timeZone).toBe(zone);
  });

  test("a tick gives one job, which the schedule then names", async ({ service, store, start }) => {
    await service.schedules.set({ ...nightly, inputJson: '"go"' });
    await store.advanceClock(86_400_000);
    await Promise.all([store.schedules.fire(), store.schedules.fire()]);
    const { jobId, input, scheduledForMs } = only(await start());
    expect(input).toBe('"go"');
    expect(await service.schedules.get("acme", "nightly")).toMatchObject({
      lastJobId: jobId,
      lastRunAt: new Date(scheduledForMs),
    });
  });
}
