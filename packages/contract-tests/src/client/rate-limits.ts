import type { JobRequest } from "@evenkeel/core";
import { expect } from "vitest";
import { idsOf, only, type RouteTest, refused } from "./harness.js";

const key = `a/b %'"é`;
const quota = { key, limit: 10, per: "1m", scope: "global" } as const;
const using = (units: number) => ({ rateLimits: [{ ...quota, units }] });

export function rateLimitCases(test: RouteTest): void {
  test("a job waits for its units, and its key shows who has used and who waits", async (harness) => {
    const { service, store, add, start, finish } = harness;
    const first = await add(using(7));
    const running = await start();
    expect(only(running)).toMatchObject({ jobId: first, keys: { rate: [key], concurrency: [] } });
    await finish(running);
    const second = await add({ ...using(4), tenant: "rival" });
    expect(await start()).toEqual([]);
    const reason = { code: "rate_limited", key, until: expect.any(Date) };
    expect(await service.status(second)).toMatchObject({ state: "blocked", reason });
    const status = await service.keys.get(key);
    expect(status).toEqual({
      ...{ key, kind: "rate", scope: "global", tenant: null, limit: 10, per: 60_000, used: 7, waiting: 1 },
      ...{ overridden: false, paused: false, throttledUntil: null },
      tenants: [
        { tenant: "acme", weight: 1, used: 7, waiting: 0 },
        { tenant: "rival", weight: 1, used: 0, waiting: 1 },
      ],
    });
    expect(await service.keys.list()).toEqual({ keys: [status], next: null });
    await store.advanceClock(63_000);
    const throttling = await start();
    expect(idsOf(throttling)).toEqual([second]);
    await finish(throttling, { type: "snoozed", delayMs: 5_000, throttledKey: key });
    expect((await service.keys.get(key)).throttledUntil).toBeInstanceOf(Date);
  });

  test("an override and a pause apply to jobs that wait, and a repeat changes nothing", async ({
    service,
    add,
    start,
  }) => {
    const ids = [await add(using(10)), await add(using(10)), await add(using(10))];
    expect(idsOf(await start())).toEqual([ids[0]]);
    for (const _ of ["once", "again"]) {
      expect(await service.keys.pause(key)).toMatchObject({ kind: "rate", paused: true });
      expect(await service.keys.set(key, { limit: 20, per: "1h" })).toMatchObject({
        limit: 20,
        per: 3_600_000,
        overridden: true,
      });
    }
    expect(await start()).toEqual([]);
    for (const _ of ["once", "again"])
      expect(await service.keys.resume(key)).toMatchObject({ paused: false });
    expect(idsOf(await start())).toEqual([ids[1]]);
    for (const _ of ["once", "again"])
      expect(await service.keys.set(key, { limit: null })).toMatchObject({ limit: 10, overridden: false });
  });

  test("a key goes by its name, its tenant and its kind, and the list is in pages", async ({
    service,
    add,
    start,
  }) => {
    const { keys } = service;
    const concurrency = [
      { key: "k", limit: 1 },
      { key: "k", limit: 5, scope: "global" },
    ] as const;
    await add({ concurrency, lock: "k" });
    only(await start());
    await add({ concurrency });
    expect(await start()).toEqual([]);
    const own = { tenant: "acme" };
    expect(await keys.get("k")).toMatchObject({
      kind: "concurrency",
      tenant: null,
      limit: 5,
      per: null,
      used: 1,
    });
    await refused(keys.get("k", own), "invalid_input", "kind");
    expect(await keys.get("k", { ...own, kind: "lock" })).toMatchObject({ scope: "tenant", used: 1 });
    await refused(keys.get("k", { tenant: "rival" }), "not_found", "rival");
    expect((await keys.list(own)).keys).toHaveLength(2);
    expect((await keys.list({ scope: "global" })).keys).toHaveLength(1);
    expect((await keys.list({ kind: "concurrency", key: "k" })).keys).toHaveLength(2);
    expect((await keys.list({ prefix: "k" })).keys).toHaveLength(3);
    expect((await keys.list({ prefix: "%" })).keys).toEqual([]);
    const first = await keys.list({ limit: 2 });
    const rest = await keys.list({ after: first.next ?? "" });
    expect([...first.keys, ...rest.keys]).toEqual((await keys.list()).keys);
    expect(await keys.set("k", { ...own, limit: 2 })).toMatchObject({ kind: "concurrency", limit: 2 });
    only(await start());
  });

  test("a key can be paused before its first job, given its kind", async ({ service, add, start }) => {
    await refused(service.keys.pause(key), "invalid_input", "not in use");
    await service.keys.pause(key, { kind: "rate" });
    await add(using(1));
    expect(await start()).toEqual([]);
    await service.keys.resume(key);
    only(await start());
  });

  test("bad limits are refused by the name of their field", async ({ service, add }) => {
    const nine = Array.from({ length: 9 }, (_, index) => ({ key: `key-${index}`, limit: 1 }));
    const bad: [string, Partial<JobRequest>][] = [
      ["rateLimits[0].units", using(-1)],
      ["rateLimits[0].units", using(10.5)],
      ["rateLimits[0].per", { rateLimits: [{ ...quota, per: 0 }] }],
      ["rateLimits[0].limit", { rateLimits: [{ ...quota, limit: 0 }] }],
      ["rateLimits[1].key", { rateLimits: [quota, { ...quota, per: "1s" }] }],
      ["rateLimits", { rateLimits: nine.map((each) => ({ ...each, per: "1s" })) }],
      ["concurrency", { concurrency: nine }],
      ["concurrency[1].key", { concurrency: [1, 2].map((limit) => ({ key, limit })) }],
    ];
    for (const [field, options] of bad)
      await expect(add(options), field).rejects.toMatchObject({ code: "invalid_input", field });
    expect(await service.jobs.count()).toBe(0);
    await refused(service.keys.set(key, { limit: 0, per: "1s" }), "invalid_input", "limit");
    await refused(service.keys.set(key, { limit: 1, per: 0 }), "invalid_input", "per");
    await refused(
      service.keys.set(key, { limit: 1, per: "1s", kind: "concurrency" }),
      "invalid_input",
      "per",
    );
    await refused(service.keys.set(key, { limit: 2, kind: "lock" }), "invalid_input", "lock");
  });
}
