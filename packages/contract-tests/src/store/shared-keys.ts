import type { NewJob } from "@evenkeel/core";
import { expect } from "vitest";
import { type Harness, idsOf, type Started, type StoreTest } from "./harness.js";
import { countOf, rateOf, reopenMs, replace, seatsOf } from "./key-harness.js";

const mutex = { key: "api", scope: "global", mode: "mutex" } as const;

export function sharedKeyCases(test: StoreTest): void {
  for (const [kind, job] of [
    ["limit", { concurrency: seatsOf(3) }],
    ["mutex", { lock: mutex }],
  ] as const) {
    test(`G5: a global ${kind} is held by weight`, async (h) => {
      await h.store.tenants.set("silver", { tier: "silver" });
      const started = await hold(h, job, { silver: 1, free: 1 }, kind === "limit" ? 14 : 30);
      const ratio = countOf(started, "silver") / countOf(started, "free");
      expect(ratio).toBeGreaterThan(3.2);
      expect(ratio).toBeLessThan(5);
    });

    test(`G5: at a global ${kind}, a tenant with long jobs gets fewer of them`, async (h) => {
      const started = await hold(h, job, { long: 4, short: 1 }, 36);
      const ratio = countOf(started, "short") / countOf(started, "long");
      expect(ratio).toBeGreaterThan(3);
      expect(ratio).toBeLessThan(5.5);
    });
  }

  for (const times of [5, 100]) {
    test(`G5: a tenant that fills a global key first gains nothing by estimates ${times} times too high`, async (h) => {
      const jobMs = 20_000;
      const job = { concurrency: seatsOf(4) };
      await h.addMany(100, { ...job, tenant: "first", estCostMs: times * jobMs });
      let running = await h.start(20);
      await h.addMany(100, { ...job, tenant: "second", estCostMs: jobMs });
      await h.intake();
      const started: Started[] = [];
      while (started.length < 40) {
        await h.store.advanceClock(jobMs);
        running = await replace(h, running, jobMs);
        started.push(...running);
      }
      expect(countOf(started, "second")).toBeGreaterThan(17);
      expect(countOf(started, "second")).toBeLessThan(27);
    });
  }

  test("a stream of one-job tenants does not starve a backlog at a global key", async (h) => {
    const job = { concurrency: seatsOf(1), estCostMs: 1 };
    await h.addMany(10, { ...job, tenant: "steady" });
    const started = await h.start();
    for (let turn = 0; turn < 25; turn++) {
      await h.add({ ...job, tenant: `passing ${turn}` });
      await h.store.advanceClock(1_000);
      started.push(...(await replace(h, started.slice(-1), 1_000)));
    }
    expect(countOf(started, "steady")).toBeGreaterThan(2);
  });

  test("a woken job whose queue has no worker leaves a global key to others at once", async (h) => {
    await h.addMany(2, { lock: mutex, tenant: "first", queue: "unserved" });
    await h.intake();
    const free = await h.add({ lock: mutex });
    expect(idsOf(await h.start())).toEqual([free]);
  });

  test("G4: jobs that name several keys in either order pass no limit and all finish", async (h) => {
    const [a, b, c] = [seatsOf(1, "a"), seatsOf(1, "b"), seatsOf(1, "c")];
    const pairs = [
      [a, b],
      [b, a],
      [b, c],
      [c, a],
    ];
    const ids = await h.addAll(
      [...pairs, ...pairs].map((concurrency, index) => ({ concurrency, tenant: `t${index % 3}` })),
    );
    const ran: string[] = [];
    // Any two of them have a key in common.
    for (let running = await h.start(); running.length > 0; running = await replace(h, running)) {
      expect(running).toHaveLength(1);
      ran.push(...idsOf(running));
    }
    expect(ran.sort()).toEqual(ids.sort());
  });

  test("a job with two keys is not starved by streams that keep each of them busy", async (h) => {
    const [a, b] = [seatsOf(1, "a"), seatsOf(1, "b")];
    await h.addMany(20, { concurrency: a, tenant: "a" });
    await h.addMany(20, { concurrency: b, tenant: "b" });
    const running = await h.start();
    const both = await h.add({ concurrency: [a, b] });
    // The older attempt always ends first, so the two keys are never free at once.
    for (let turn = 0; turn < 10 && !idsOf(running).includes(both); turn++) {
      await h.store.advanceClock(1_000);
      running.push(...(await replace(h, running.splice(0, 1), 1_000)));
    }
    expect(idsOf(running)).toEqual([both]);
    expect(await replace(h, running)).toHaveLength(2);
  });

  test("a backlog with a rate limit and a concurrency key uses all of both, and is not moved between them", async (h) => {
    const ids = await h.addMany(200, { concurrency: seatsOf(4), rateLimits: [rateOf(8)] });
    for (let window = 0; window < 3; window++) {
      const counts: number[] = [];
      for (let running = await h.start(); running.length > 0; running = await replace(h, running))
        counts.push(running.length);
      expect(counts).toEqual([4, 4]);
      await h.store.advanceClock(reopenMs);
    }
    expect(await h.events(ids.at(-1))).toHaveLength(1);
  });
}

/** Runs a backlog of each tenant for so many seconds, where each of its jobs takes the seconds that it is given. */
async function hold(h: Harness, job: Partial<NewJob>, lengths: Record<string, number>, seconds: number) {
  for (const [tenant, length] of Object.entries(lengths))
    await h.addMany(100, { ...job, tenant, estCostMs: 1_000 * length });
  const started: Started[] = await h.start(20);
  const endsAt = new Map(started.map((attempt) => [attempt, lengths[attempt.tenant]]));
  for (let second = 1; second <= seconds; second++) {
    await h.store.advanceClock(1_000);
    for (const [tenant, length] of Object.entries(lengths)) {
      const ended = started.filter((attempt) => attempt.tenant === tenant && endsAt.get(attempt) === second);
      for (const attempt of ended.length > 0 ? await replace(h, ended, 1_000 * length) : []) {
        started.push(attempt);
        endsAt.set(attempt, second + (lengths[attempt.tenant] ?? 0));
      }
    }
  }
  return started;
}
