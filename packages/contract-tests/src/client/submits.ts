import { limits } from "@evenkeel/core";
import { expect } from "vitest";
import { idsOf, job, jobs, only, type RouteTest, refused } from "./harness.js";

export function submitCases(test: RouteTest): void {
  test("a job can be read as soon as it is submitted, with the defaults filled in", async ({ service }) => {
    const { id, outcome } = only(await service.submit([job()]));
    expect(outcome).toBe("created");
    // A store may have no tags and no outlook at all.
    const {
      tags = [],
      ahead = 0,
      estimatedStartAt = null,
      workerId = null,
      parentId = null,
      children = null,
      ...status
    } = await service.status(id);
    expect(workerId).toBeNull();
    expect({ tags, ahead, estimatedStartAt }).toEqual({ tags: [], ahead: 0, estimatedStartAt: null });
    expect({ parentId, children }).toEqual({ parentId: null, children: null });
    expect(status).toEqual({
      id,
      name: "report",
      tenant: "acme",
      queue: "default",
      size: "sm",
      priority: 0,
      state: "ready",
      reason: expect.objectContaining({ code: expect.any(String) }),
      attempt: 0,
      failures: 0,
      maxAttempts: 5,
      input: undefined,
      output: null,
      errors: [],
      progress: null,
      createdAt: expect.any(Date),
      runAt: expect.any(Date),
      startedAt: null,
      finishedAt: null,
      costMs: 0,
      cpuMs: 0,
    });
  });

  test("a job's options reach the worker", async ({ service, add, start }) => {
    const trace = { traceparent: "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01" };
    const options = { queue: "mail", size: "md", maxAttempts: 2, trace } as const;
    const id = await add({
      ...options,
      priority: -3,
      timeout: "1.5m",
      estCost: "250ms",
      inputJson: '{"a":1}',
    });
    expect(only(await start())).toMatchObject({ ...options, jobId: id, timeoutMs: 90_000, input: '{"a":1}' });
    expect((await service.status(id)).priority).toBe(-3);
  });

  test("an input and a name come back exactly as they were sent", async ({ service }) => {
    const texts = [
      "null",
      "false",
      '""',
      "-0",
      "1e+21",
      "0.1",
      '{"z":1,"a":{"y":[],"b":{}}}',
      '{"__proto__":{"admin":true}}',
      JSON.stringify(["nul \0", "lone \ud800", "😀 \u2028 é", "'); drop table jobs; --", "\\u0000"]),
      "[".repeat(limits.nestingDepth) + "]".repeat(limits.nestingDepth),
      JSON.stringify("x".repeat(limits.inputBytes - 2)),
    ];
    const names = { tenant: "\ufeff a/b?c=d&e#%41 '\"\\ 😀", name: `${"é".repeat(127)}\n` };
    const results = await service.submit(texts.map((inputJson) => job({ ...names, inputJson })));
    for (const [index, text] of texts.entries()) {
      const status = await service.status(results[index]?.id ?? "");
      expect(status).toMatchObject(names);
      if (text === "-0") expect(status.input).toBe(-0);
      else expect(JSON.stringify(status.input)).toBe(text);
    }
    expect(await service.jobs.count(names)).toBe(texts.length);
  });

  test("a batch answers in the order of its jobs, and an empty one is no error", async ({ service }) => {
    const batch = jobs(300).map((each, index) => ({
      ...each,
      tenant: `t${index % 7}`,
      inputJson: `${index}`,
    }));
    const results = await service.submit(batch);
    const listed = (await service.jobs.list({ limit: 300 })).jobs;
    const inputs = new Map(listed.map(({ id, input }) => [id, input]));
    expect(results.map(({ id }) => inputs.get(id))).toEqual(batch.map((_, index) => index));
    expect(await service.submit([])).toEqual([]);
  });

  test("a batch may hold its limit of bytes, and no more", async ({ service }) => {
    const inputJson = JSON.stringify("x".repeat(limits.inputBytes - 2));
    const full = jobs(limits.batchBytes / limits.inputBytes, { inputJson });
    await refused(service.submit([...full, job({ inputJson })]), "too_large");
    await refused(service.submit(jobs(limits.batchJobs + 1)), "too_large", `${limits.batchJobs}`);
    expect(await service.jobs.count()).toBe(0);
    expect(await service.submit(full)).toHaveLength(full.length);
  });

  test("G6: one tenant, name and idempotency key give one job, in any state", async (harness) => {
    const { service, add, start, finish } = harness;
    const keyed = { idempotencyKey: "k" };
    const racing = (await Promise.all(jobs(8, keyed).map((each) => service.submit([each])))).flat();
    const { id } = only(racing.filter(({ outcome }) => outcome === "created"));
    expect(new Set(racing.map((result) => result.id))).toEqual(new Set([id]));

    await finish(await start());
    expect(await service.submit(jobs(2, keyed))).toEqual(Array(2).fill({ id, outcome: "duplicate" }));
    const others = [await add({ ...keyed, tenant: "other" }), await add({ ...keyed, name: "other" })];
    expect(new Set([id, ...others]).size).toBe(3);
  });

  test("a delayed job waits for its time, and a lower priority number runs first", async (harness) => {
    const { service, store, add, start } = harness;
    const delayed = await add({ delay: "1h" });
    const dated = await add({ runAt: "2999-01-01T02:00:00.123+02:00" });
    const usual = await add();
    const urgent = await add({ priority: -1 });
    expect(await service.status(dated)).toMatchObject({
      state: "scheduled",
      runAt: new Date("2999-01-01T00:00:00.123Z"),
    });
    expect(idsOf(await start())).toEqual([urgent, usual]);
    await store.advanceClock(3_600_000);
    expect(idsOf(await start())).toEqual([delayed]);
  });
}
