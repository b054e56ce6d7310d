import type { JobFilter } from "@evenkeel/core";
import { expect } from "vitest";
import { failure, jobs, type RouteTest, refused } from "./harness.js";

export function filterCases(test: RouteTest): void {
  test("a running job names its worker, by which it is listed, counted and cancelled", async (h) => {
    const { service } = h;
    const [done, running] = [await h.add(), await h.add()];
    const started = await h.start();
    await h.finish(started.filter(({ jobId }) => jobId === done));
    const waiting = await h.add();
    const worker = (await service.status(running)).workerId ?? "";
    for (const id of [done, waiting]) expect((await service.status(id)).workerId).toBeNull();
    expect((await service.jobs.list({ worker })).jobs).toMatchObject([{ id: running, workerId: worker }]);
    expect((await service.jobs.list({ worker, tenant: "other" })).jobs).toEqual([]);
    expect([await service.jobs.count({ worker }), await service.jobs.count({ worker: "none" })]).toEqual([
      1, 0,
    ]);
    expect((await service.jobs.cancel({ worker })).count).toBe(1);
    expect((await service.status(waiting)).state).toBe("ready");
  });

  test("a list and a count agree on every field of a filter", async (harness) => {
    const { service, store, add, start, finish } = harness;
    const failed = await add({ maxAttempts: 1 });
    await finish(await start(), failure("Disk is 100% FULL"));
    const between = new Date(Number((await service.status(failed)).finishedAt) + 30_000);
    await store.advanceClock(60_000);
    const mail = await add({ queue: "mail", name: "send" });
    const other = await add({ tenant: "other", delay: "1h" });

    const cases: [JobFilter, string[]][] = [
      [{}, [failed, mail, other]],
      [{ tenant: "acme" }, [failed, mail]],
      [{ name: "send" }, [mail]],
      [{ queue: "default", tenant: "other" }, [other]],
      [{ state: "failed" }, [failed]],
      [{ state: ["ready", "scheduled"] }, [mail, other]],
      [{ createdAfter: between }, [mail, other]],
      [{ createdBefore: between.toISOString() }, [failed]],
      [{ finishedBefore: between }, [failed]],
      [{ finishedAfter: between }, []],
      [{ error: "100% full" }, [failed]],
      [{ error: "d%l" }, []],
    ];
    for (const [filter, ids] of cases) {
      expect(
        (await service.jobs.list(filter)).jobs.map(({ id }) => id),
        JSON.stringify(filter),
      ).toEqual(ids);
      expect(await service.jobs.count(filter), JSON.stringify(filter)).toBe(ids.length);
    }
  });

  test("pages give every job once, oldest or newest first", async ({ service }) => {
    const ids = (await service.submit(jobs(7))).map(({ id }) => id);
    for (const order of ["oldest", "newest"] as const) {
      const seen: string[] = [];
      for (let after: string | null | undefined; after !== null; ) {
        const page: Awaited<ReturnType<typeof service.jobs.list>> = await service.jobs.list({
          order,
          limit: 3,
          after,
        });
        expect(page.jobs.length).toBeLessThanOrEqual(3);
        seen.push(...page.jobs.map(({ id }) => id));
        after = page.next;
      }
      expect(seen).toEqual(order === "oldest" ? ids : ids.toReversed());
    }
  });

  test("a change by filter covers more than a page, and a dry run counts it and changes nothing", async (harness) => {
    const { service, add } = harness;
    const count = 1_050;
    await service.submit(jobs(count));
    const bystander = await add({ tenant: "other" });
    const acme = { tenant: "acme" };
    const steps = [
      ["cancel", "ready"],
      ["retry", "cancelled"],
      ["cancel", "ready"],
      ["delete", "cancelled"],
    ] as const;
    for (const [change, state] of steps) {
      expect(await service.jobs[change](acme, { dryRun: true })).toEqual({ count, dryRun: true });
      expect(await service.jobs.count({ ...acme, state })).toBe(count);
      expect(await service.jobs[change](acme)).toEqual({ count, dryRun: false });
    }
    expect((await service.jobs.list()).jobs).toMatchObject([{ id: bystander, state: "ready" }]);
  });

  test("a change by filter skips the jobs that it does not apply to, and needs all for no filter", async (harness) => {
    const { service, add, start, finish } = harness;
    await add();
    await finish(await start());
    await add();
    for (const change of ["cancel", "retry", "delete"] as const) {
      await refused(service.jobs[change]({}), "invalid_input", "all");
      await refused(service.jobs[change]({ tenant: undefined }, { dryRun: true }), "invalid_input", "all");
    }
    expect((await service.jobs.retry({}, { all: true })).count).toBe(0);
    expect((await service.jobs.delete({ state: "ready" })).count).toBe(0);
    expect((await service.jobs.delete({}, { all: true })).count).toBe(1);
    expect((await service.jobs.cancel({}, { all: true })).count).toBe(1);
  });
}
