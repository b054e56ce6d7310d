import { type ErrorCode, limits } from "@evenkeel/core";
import { expect } from "vitest";
import { job, type RouteTest, refused } from "./harness.js";

/** Fields that the types forbid, the words that the error must have, and its code if not `invalid_input`. */
type Case = [fields: object, words: string, code?: ErrorCode];

const tooDeep = limits.nestingDepth + 1;

const badJobs: Case[] = [
  [{ tenant: undefined }, "tenant"],
  [{ tenant: 42 }, "tenant"],
  [{ name: "" }, "name"],
  [{ size: "xl" }, "size"],
  [{ prioirty: 1 }, 'Did you mean "priority"?'],
  [{ priority: 1.5 }, "priority"],
  [{ priority: 2 ** 31 }, "priority"],
  [{ estCost: -1 }, "estCost"],
  [{ estCost: Number.NaN }, "estCost"],
  [{ delay: "30" }, "delay"],
  [{ preemptible: "yes" }, "preemptible"],
  [{ preemptible: true, atMostOnce: true }, "preemptible"],
  [{ delay: "1s", runAt: new Date() }, "runAt"],
  [{ runAt: new Date(Number.NaN) }, "runAt"],
  [{ runAt: "2030-02-30T00:00:00Z" }, "runAt"],
  [{ runAt: "2030-01-01T00:00:00" }, "runAt"],
  [{ maxAttempts: 0 }, "maxAttempts"],
  [{ timeout: 0 }, "timeout"],
  [{ backoff: { initial: "1h", max: "1s" } }, "backoff.max"],
  [{ backoff: { factr: 2 } }, "backoff.factr"],
  [{ idempotencyKey: "a\0b" }, "idempotencyKey"],
  [{ queue: "lone \ud800" }, "queue"],
  [{ lock: "é".repeat(128) }, "lock"],
  [{ lock: { key: "k", mode: "fifo" } }, "lock.mode"],
  [{ queueingLock: { key: "k", maxWait: "1s" } }, "queueingLock.maxWait"],
  [{ concurrency: { key: "k", limit: 0 } }, "concurrency.limit"],
  [{ inputJson: JSON.stringify("é".repeat(limits.inputBytes / 2)) }, "input", "too_large"],
  [{ inputJson: "[".repeat(tooDeep) + "]".repeat(tooDeep) }, "input", "too_large"],
];

const badSettings: Case[] = [
  [{ tier: "platinum" }, "tier"],
  [{ multiplier: 0 }, "multiplier"],
  [{ cap: 0 }, "cap"],
  [{ maxBacklog: -1 }, "maxBacklog"],
  [{ rate: { limit: 0, per: "1s" } }, "rate.limit"],
  [{ rate: { limit: 1, per: 0 } }, "rate.per"],
  [{ usageAllowance: "lots" }, "usageAllowance"],
  [{ paused: "yes" }, "paused"],
  [{ teir: "gold" }, 'Did you mean "tier"?'],
];

const badSchedules: Case[] = [
  [{ cron: "every day" }, "cron"],
  [{ cron: "0 0 30 2 *" }, "cron"],
  [{ timeZone: "Mars/Olympus" }, "timeZone"],
  [{ missed: "all" }, "missed"],
  [{ key: "k".repeat(limits.nameBytes + 1) }, "key"],
  [{ size: "xl" }, "size"],
  [{ delay: "1s" }, "delay"],
];

const badListings: Case[] = [
  [{ state: "done" }, "state"],
  [{ tenantt: "acme" }, 'Did you mean "tenant"?'],
  [{ createdAfter: "today" }, "createdAfter"],
  [{ limit: 0 }, "limit"],
  [{ limit: limits.pageSize + 1 }, "limit"],
  [{ after: "not a page" }, "after"],
  [{ order: "random" }, "order"],
];

async function eachRefused(cases: Case[], call: (fields: object) => Promise<unknown>): Promise<void> {
  for (const [fields, words, code = "invalid_input"] of cases) await refused(call(fields), code, words);
}

export function badInputCases(test: RouteTest): void {
  test("a bad job is refused by its field, and in a batch by its index too, and nothing is stored", async ({
    service,
  }) => {
    await eachRefused(badJobs, (fields) => service.submit([job(fields)]));
    await refused(service.submit([job(), job(), job({ priority: 0.5 })]), "invalid_input", "jobs[2]");
    expect(await service.jobs.count()).toBe(0);
    expect(await service.submit([job()])).toMatchObject([{ outcome: "created" }]);
  });

  test("bad settings of a tenant or a tier are refused by their field, and change nothing", async ({
    service,
  }) => {
    await eachRefused(badSettings, (fields) => service.tenants.set("acme", { cap: 5, ...fields }));
    await refused(service.tiers.set("gold", { weight: -1 }), "invalid_input", "weight");
    expect((await service.tenants.list()).tenants).toEqual([]);
  });

  test("a bad schedule is refused by its field, and the old one stays", async ({ service }) => {
    const schedule = { tenant: "acme", key: "k", name: "report", cron: "0 0 1 1 *" };
    const set = await service.schedules.set(schedule);
    await eachRefused(badSchedules, (fields) => service.schedules.set({ ...schedule, ...fields }));
    expect((await service.schedules.list()).schedules).toEqual([set]);
  });

  test("a bad filter is refused by its field, and never widens a change", async ({ service, add }) => {
    await add();
    await eachRefused(badListings, (fields) => service.jobs.list(fields));
    const narrow: Case[] = [
      [{ tenantt: "x" }, "tenantt"],
      [{ state: [] }, "state"],
      [{ tenant: "" }, "tenant"],
    ];
    await eachRefused(narrow, (fields) => service.jobs.cancel(fields, { all: true }));
    await eachRefused([[{ dryrun: true }, "dryRun"]], (options) =>
      service.jobs.cancel({ tenant: "acme" }, options),
    );
    expect(await service.jobs.count({ state: "ready" })).toBe(1);
  });
}
