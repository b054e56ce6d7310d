import type { NewJob, NewSchedule } from "@evenkeel/core";
import { expect } from "vitest";
import { type Harness, newJob, only, type StoreTest } from "./harness.js";

const hourMs = 3_600_000;
const hourly = { key: "k", cron: "0 * * * *", timeZone: "UTC", missed: "once", overlap: "allow" } as const;

const set = (h: Harness, fields: Partial<NewSchedule> = {}, job: Partial<NewJob> = {}, fromMs?: number) =>
  h.store.schedules.set({ ...hourly, ...fields, job: newJob(job) }, { fromMs });

/** Moves the clock to a second past the next full hour, so that no test meets one by chance. Returns that hour. */
async function alignClock(h: Harness): Promise<number> {
  const nowMs = (await h.store.insight.shares({ queue: "default", size: "sm" }, 1)).at.getTime();
  const hour = (Math.floor(nowMs / hourMs) + 1) * hourMs;
  await h.store.advanceClock(hour + 1_000 - nowMs);
  return hour;
}

async function fireAll(h: Harness): Promise<number> {
  let total = 0;
  for (let more = true; more; ) {
    const result = await h.store.schedules.fire();
    total += result.fired;
    more = result.more;
  }
  return total;
}

export function scheduleCases(test: StoreTest): void {
  test("a tick submits one job, with the schedule's options and the tick as its run time", async (h) => {
    const hour = await alignClock(h);
    const job = { input: '{"a":1}', priority: 3, estCostMs: 50 };
    expect(await set(h, {}, job)).toMatchObject({
      ...hourly,
      input: { a: 1 },
      priority: 3,
      estCost: 50,
      lastJobId: null,
      nextRuns: [1, 2, 3, 4, 5].map((n) => new Date(hour + n * hourMs)),
    });
    const early = await h.store.schedules.fire();
    expect(early.fired).toBe(0);
    expect(early.nextDueMs).toBeGreaterThan(hourMs - 60_000);
    await h.store.advanceClock(hourMs);
    expect((await Promise.all([fireAll(h), fireAll(h), fireAll(h)])).sort()).toEqual([0, 0, 1]);
    const started = only(await h.start());
    expect(started).toMatchObject({ input: job.input, scheduledForMs: hour + hourMs });
    expect(await h.store.schedules.get("acme", "k")).toMatchObject({
      lastJobId: started.jobId,
      lastRunAt: new Date(hour + hourMs),
    });

    await h.finish([started]);
    await h.store.changes.delete([started.jobId]);
    await h.store.schedules.delete("acme", "k");
    await set(h);
    expect(await fireAll(h)).toBe(0);
  });

  test("after an outage, once runs the latest missed tick and skip runs none", async (h) => {
    const hour = await alignClock(h);
    await set(h, { key: "once" }, { name: "once" });
    await set(h, { key: "skip", missed: "skip" }, { name: "skip" });
    for (const [hours, latest] of [
      [1.5, 1],
      [100, 101],
    ] as const) {
      await h.store.advanceClock(hours * hourMs);
      expect(await fireAll(h)).toBe(1);
      expect(only(await h.start())).toMatchObject({ name: "once", scheduledForMs: hour + latest * hourMs });
    }
    await alignClock(h);
    expect(await fireAll(h)).toBe(2);
  });

  test("overlap: skip drops ticks while the last job is unfinished", async (h) => {
    await alignClock(h);
    await set(h, { overlap: "skip" });
    const tick = () => h.store.advanceClock(hourMs).then(() => fireAll(h));
    expect([await tick(), await tick()]).toEqual([1, 0]);
    const running = await h.start();
    expect(await tick()).toBe(0);
    await h.finish(running);
    expect(await tick()).toBe(1);
  });

  test("setting a schedule again keeps a due tick, and one that is deleted and re-created fires only as the new one", async (h) => {
    await alignClock(h);
    await set(h);
    await h.store.advanceClock(hourMs);
    await set(h);
    expect(await fireAll(h)).toBe(1);
    await h.start();

    await h.store.advanceClock(hourMs);
    expect([
      await h.store.schedules.delete("acme", "k"),
      await h.store.schedules.delete("acme", "k"),
    ]).toEqual([true, false]);
    expect(await h.store.schedules.get("acme", "k")).toBeNull();
    expect(await set(h, {}, { name: "new" })).toMatchObject({ lastJobId: null });
    expect(await fireAll(h)).toBe(0);
    await h.store.advanceClock(hourMs);
    expect(await fireAll(h)).toBe(1);
    expect(only(await h.start()).name).toBe("new");
  });

  test("a fixed local time fires once a day when the clocks change", async (h) => {
    const runs = async (cron: string, timeZone: string, from: string) =>
      (await set(h, { cron, timeZone }, {}, Date.parse(from))).nextRuns
        .slice(0, 3)
        .map((at) => at.toISOString().slice(5, 16));
    const newYork = "America/New_York";
    expect(await runs("30 2 * * *", newYork, "2027-03-13T00:00Z")).toEqual([
      "03-13T07:30",
      "03-14T07:00",
      "03-15T06:30",
    ]);
    expect(await runs("30 1 * * *", newYork, "2027-11-06T00:00Z")).toEqual([
      "11-06T05:30",
      "11-07T05:30",
      "11-08T06:30",
    ]);
    expect(await runs("30 1,13 * * *", newYork, "2027-11-07T00:00Z")).toEqual([
      "11-07T05:30",
      "11-07T18:30",
      "11-08T06:30",
    ]);
    expect((await runs("30 1 * * *", newYork, "2027-11-07T06:10Z"))[0]).toBe("11-08T06:30");
    expect(await runs("30 * * * *", newYork, "2027-11-07T05:00Z")).toEqual([
      "11-07T05:30",
      "11-07T06:30",
      "11-07T07:30",
    ]);
    expect(await runs("30 23 * * *", "America/Nuuk", "2024-03-30T00:00Z")).toEqual([
      "03-30T01:30",
      "03-31T01:00",
      "04-01T00:30",
    ]);
  });

  test("a cron expression that is invalid or never fires is refused, and so is an unknown zone", async (h) => {
    for (const cron of ["", "* * * *", "61 * * * *", "0 0 30 2 *", "* * * * * * *", "2030-01-01T00:00:00"]) {
      await expect(set(h, { cron }), cron).rejects.toMatchObject({ code: "invalid_input", field: "cron" });
    }
    await expect(set(h, { timeZone: "Mars/Olympus" })).rejects.toMatchObject({
      code: "invalid_input",
      field: "timeZone",
    });
    expect(await h.store.schedules.list({ limit: 9 })).toEqual({ schedules: [], next: null });
  });

  test("G8: a tenant with a full backlog loses only its own ticks", async (h) => {
    await alignClock(h);
    await h.store.tenants.set("full", { maxBacklog: 1 });
    for (const tenant of ["a", "full", "z"]) for (const key of ["1", "2"]) await set(h, { key }, { tenant });
    await h.store.advanceClock(hourMs);
    expect(await fireAll(h)).toBe(5);
    expect((await h.start()).map(({ tenant }) => tenant).sort()).toEqual(["a", "a", "full", "z", "z"]);
  });

  test("schedules are listed in pages, for all tenants or some", async (h) => {
    for (const tenant of ["b", "a", "c"]) for (const key of ["2", "1"]) await set(h, { key }, { tenant });
    for (const [tenants, expected] of [
      [undefined, "a1 a2 b1, b2 c1 c2"],
      [["c", "a"], "a1 a2 c1, c2"],
    ] as const) {
      const first = await h.store.schedules.list({ limit: 3, tenants });
      const second = await h.store.schedules.list({ limit: 3, tenants, after: first.next ?? "" });
      const pages = [first, second].map((page) =>
        page.schedules.map(({ tenant, key }) => tenant + key).join(" "),
      );
      expect([pages.join(", "), second.next]).toEqual([expected, null]);
    }
  });
}
