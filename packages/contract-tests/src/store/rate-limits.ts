import { expect } from "vitest";
import { credit, failure, idsOf, leaseMs, only, reportOf, type StoreTest } from "./harness.js";
import { countOf, minuteMs, nextWindow, rated, rateOf, reopenMs, seatsOf } from "./key-harness.js";

export function rateLimitCases(test: StoreTest): void {
  test("G4: a window has no more units than the limit, and a job that waits says until when", async (h) => {
    const ids = await h.addMany(5, rated(10, { units: 4 }));
    const started = await h.start();
    expect(idsOf(started)).toEqual(ids.slice(0, 2));
    await h.finish(started);
    const { state, reason } = await h.status(ids[2] ?? "");
    expect([state, reason?.code, reason?.key]).toEqual(["blocked", "rate_limited", "api"]);
    const waitMs = Number(reason?.until) - Number((await h.status(ids[0] ?? "")).startedAt);
    expect(waitMs).toBeGreaterThan(minuteMs);
    expect(waitMs).toBeLessThan(reopenMs);
    const { more, nextDueMs } = await h.store.rounds.run({ leaseMs, credits: [credit(5)] });
    expect([more, (nextDueMs ?? 0) > minuteMs / 2]).toEqual([false, true]);
    await h.store.advanceClock(minuteMs / 2);
    expect(await h.start()).toEqual([]);
    expect(idsOf(await nextWindow(h))).toEqual(ids.slice(2, 4));
  });

  test("G4: the window slides, and a retry counts as a start", async (h) => {
    const backoff = { initialMs: 0, factor: 1, maxMs: 0 };
    await h.add({ ...rated(2), backoff });
    const first = await h.start();
    await h.store.advanceClock(20_000);
    await h.finish(first, failure());
    await h.addMany(3, rated(2));
    expect((await h.start()).map(({ attempt }) => attempt)).toEqual([2]);
    await h.store.advanceClock(reopenMs - 20_000);
    expect(await h.start()).toHaveLength(1);
  });

  test("a rate limit is its tenant's own unless it is global, and counts fractions", async (h) => {
    const job = rated(1, { scope: "tenant", units: 0.1 });
    await h.addMany(11, { ...job, tenant: "a" });
    await h.addMany(11, { ...job, tenant: "b" });
    const started = await h.start();
    expect([countOf(started, "a"), countOf(started, "b")]).toEqual([10, 10]);
  });

  test("jobs that give a key different limits share its count, and each is judged by its own", async (h) => {
    await h.addMany(3, rated(2));
    expect(await h.start()).toHaveLength(2);
    await h.addMany(3, rated(4));
    expect(await h.start()).toHaveLength(2);
    const quick = await h.add(rated(1, { perMs: 5_000 }));
    await h.store.advanceClock(6_000);
    expect(idsOf(await h.start())).toEqual([quick]);
  });

  test("at a closed key jobs go by priority, also past those that were ready", async (h) => {
    await h.addMany(4, rated(2));
    await h.intake();
    const urgent = await h.addMany(2, { ...rated(2), priority: -1 });
    expect(idsOf(await h.start())).toEqual(urgent);
  });

  test("G5: units go by weight, whatever the size of a tenant's jobs", async (h) => {
    await h.store.tenants.set("gold", { tier: "gold" });
    await h.addMany(120, { ...rated(1_000, { units: 5 }), tenant: "small" });
    await h.addMany(30, { ...rated(1_000, { units: 20 }), tenant: "large" });
    await h.addMany(120, { ...rated(1_000, { units: 40 }), tenant: "gold" });
    const started = await h.start(1_000);
    for (let window = 0; window < 3; window++) started.push(...(await nextWindow(h)));
    const units = [
      5 * countOf(started, "small"),
      20 * countOf(started, "large"),
      40 * countOf(started, "gold"),
    ];
    for (const [index, owed] of [400, 400, 3_200].entries())
      expect(Math.abs((units[index] ?? 0) - owed), `${units}`).toBeLessThanOrEqual(40);
  });

  test("G5: a quiet tenant behind a flood gets the next opening, and earns nothing by its silence", async (h) => {
    await h.addMany(60, { ...rated(4), tenant: "flood" });
    for (let window = 0; window < 3; window++) await nextWindow(h);
    await h.addMany(10, { ...rated(4), tenant: "quiet" });
    expect(countOf(await nextWindow(h), "quiet")).toBe(2);
  });

  test("G5: a flood that is ready, and waits for slots, does not keep the window from a newcomer", async (h) => {
    await h.addMany(40, { ...rated(20), tenant: "flood" });
    await h.finish(await h.start(2));
    const quiet = await h.add({ ...rated(20), tenant: "quiet" });
    expect(idsOf(await h.start(2))).toContain(quiet);
  });

  test("G5: a job of many units is not starved by a stream of small ones", async (h) => {
    await h.addMany(40, { ...rated(4), tenant: "small" });
    await h.start(2);
    await h.store.advanceClock(reopenMs / 2);
    await h.start();
    await h.add({ ...rated(4, { units: 4 }), tenant: "large" });
    const started = [];
    for (let half = 0; half < 4; half++) {
      await h.store.advanceClock(reopenMs / 2);
      started.push(...(await h.start()));
    }
    expect(countOf(started, "large")).toBe(1);
  });

  for (const scope of ["tenant", "global"] as const) {
    test(`G5: at a ${scope} key, a large job that waits for a slot is not starved by another queue's`, async (h) => {
      await h.addMany(4, rated(4, { scope }));
      await h.finish(await h.start());
      const large = await h.add({ ...rated(4, { scope, units: 4 }), queue: "busy" });
      await h.addMany(8, rated(4, { scope }));
      await h.intake();
      expect(await nextWindow(h)).toEqual([]);
      expect(idsOf(await h.start(1, { queues: ["busy"] }))).toEqual([large]);
      expect(await nextWindow(h)).toHaveLength(4);
    });
  }

  test("a tenant's job that gets no slot leaves the tenant's own key to its other queues", async (h) => {
    const job = rated(2, { scope: "tenant" });
    await h.addMany(2, job);
    await h.finish(await h.start());
    await h.addMany(5, { ...job, queue: "unserved" });
    await h.addMany(5, job);
    await h.intake();
    const started = await nextWindow(h);
    await h.store.advanceClock(5_000);
    expect([...started, ...(await h.start())]).toHaveLength(2);
  });

  test("G1: many keys that open together all wake, though more jobs join their lines just then", async (h) => {
    const jobs = Array.from({ length: 120 }, (_, index) => rated(10, { key: `key ${index}` }));
    await h.addAll(jobs);
    const reports = (await h.start(1_000)).map((attempt) => {
      const throttledKey = attempt.keys?.rate[0];
      return reportOf(attempt, { outcome: { type: "snoozed", delayMs: 5_000, throttledKey } });
    });
    await h.store.rounds.run({ leaseMs, reports });
    await h.intake();
    await h.store.advanceClock(6_000);
    await h.addAll(jobs);
    expect(await h.start(1_000)).toHaveLength(240);
  });

  test("a tenant that cannot run keeps no units from the others", async (h) => {
    await h.store.tenants.set("paused", { paused: true });
    await h.addMany(5, { ...rated(3), tenant: "paused" });
    await h.addMany(5, { ...rated(3), tenant: "unserved", queue: "other" });
    await h.addMany(5, rated(3));
    const started = await h.start();
    await h.store.advanceClock(5_000);
    expect([...started, ...(await h.start())]).toHaveLength(3);
  });

  test("a job takes all its keys or none, and a closed one holds up no other", async (h) => {
    const crm = rateOf(1, { key: "crm", scope: "tenant", perMs: 3_600_000 });
    const [, second = ""] = await h.addMany(100, { rateLimits: [rateOf(4), crm] });
    const free = await h.addMany(5, rated(4));
    expect(idsOf(await h.start()).slice(1)).toEqual(free.slice(0, 3));
    expect((await h.status(second)).reason).toMatchObject({ code: "rate_limited", key: "crm" });
    expect(idsOf(await nextWindow(h))).toEqual(free.slice(3));
  });

  test("G5: with two limits on every job, the scarcer one is shared by weight", async (h) => {
    const limitsOf = (units: number) => [rateOf(60, { key: "requests" }), rateOf(1_000, { units })];
    await h.addMany(200, { rateLimits: limitsOf(10), tenant: "small" });
    await h.addMany(60, { rateLimits: limitsOf(100), tenant: "large" });
    await h.start(1_000);
    const started = [];
    for (let window = 0; window < 2; window++) started.push(...(await nextWindow(h)));
    expect(Math.abs(10 * countOf(started, "small") - 1_000)).toBeLessThanOrEqual(100);
    expect(Math.abs(100 * countOf(started, "large") - 1_000)).toBeLessThanOrEqual(100);
  });

  test("spent units replace the estimate, once however often they are reported", async (h) => {
    await h.addMany(4, rated(100, { units: 60 }));
    const first = await h.start();
    await h.report(first, { spent: [{ key: "api", units: 30 }] });
    await h.report(first, { spent: [{ key: "api", units: 30 }], outcome: { type: "succeeded" } });
    const second = [only(await h.start())];
    await h.report(second, {
      spent: [
        { key: "api", units: Number.NaN },
        { key: "other", units: 0 },
      ],
    });
    expect(await h.start()).toEqual([]);
    await h.report(second, { spent: [{ key: "api", units: 10 }] });
    const third = [only(await h.start())];
    await h.report(third, { spent: [{ key: "api", units: 500 }] });
    await h.add({ ...rated(100), priority: -1 });
    expect(await h.start()).toEqual([]);
  });

  test("G5: a tenant that spends more than it said pays for it in turns", async (h) => {
    await h.addMany(20, { ...rated(4), tenant: "honest" });
    await h.addMany(20, { ...rated(4), tenant: "hopeful" });
    const hopeful = (await h.start()).filter(({ tenant }) => tenant === "hopeful");
    await h.report(hopeful, { spent: [{ key: "api", units: 4 }] });
    expect(countOf(await nextWindow(h), "honest")).toBe(4);
  });

  for (const [kind, job] of [
    ["a rate limit", rated(100)],
    ["a concurrency key", { concurrency: seatsOf(100) }],
  ] as const) {
    test(`a throttle closes ${kind} for all, and its job keeps its place and counts no failure`, async (h) => {
      const [first = "", second] = await h.addMany(2, job);
      await h.finish(await h.start(1), { type: "snoozed", delayMs: 20_000, throttledKey: "api" });
      await h.add({ ...job, tenant: "other" });
      const plain = await h.add();
      expect(idsOf(await h.start())).toEqual([plain]);
      const { failures, state, reason, startedAt } = await h.status(first);
      expect([failures, state, reason?.code, reason?.key]).toEqual([0, "blocked", "rate_limited", "api"]);
      expect(Number(reason?.until) - Number(startedAt)).toBeGreaterThanOrEqual(20_000);
      await h.store.advanceClock(20_000);
      const started = await h.start();
      expect(started).toHaveLength(3);
      expect(idsOf(started.filter(({ tenant }) => tenant === "acme"))).toEqual([first, second]);
    });
  }

  test("a throttle of a key that the job does not have is a snooze, and closes nothing", async (h) => {
    const id = await h.add();
    await h.finish(await h.start(), { type: "snoozed", delayMs: 20_000, throttledKey: "api" });
    const other = await h.add(rated(5));
    expect([idsOf(await h.start()), await h.stateOf(id)]).toEqual([[other], "scheduled"]);
  });

  test("a job with a rate limit is never prefetched", async (h) => {
    await h.add(rated(100));
    expect(await h.start(1, { prefetch: true })).toEqual([]);
  });

  test("demand leaves out the jobs that a key would turn away", async (h) => {
    const demand = async () => only(await h.store.insight.lanes()).runnable;
    for (const tenant of ["a", "b", "c"]) {
      await h.addMany(10, { ...rated(4), tenant });
      await h.intake();
      await h.store.advanceClock(5_000);
    }
    await h.addMany(2);
    await h.intake();
    expect(await demand()).toBe(6);
    await h.start();
    expect(await demand()).toBe(0);
  });
}
