import { expect } from "vitest";
import { failure, only, type RouteTest, refused, workerId } from "./harness.js";

export function lifeCases(test: RouteTest): void {
  test("a status follows a job through its progress to its output", async (harness) => {
    const { service, store, add, start, report } = harness;
    const id = await add();
    const running = await start();
    await store.advanceClock(1_000);
    await report(running, { slotMs: 100, progress: '{"done":1}' });
    expect(await service.status(id)).toMatchObject({
      state: "running",
      attempt: 1,
      progress: { done: 1 },
      startedAt: expect.any(Date),
      finishedAt: null,
    });
    await report(running, { slotMs: 250, cpuMs: 40, outcome: { type: "succeeded", output: '{"url":"u"}' } });
    expect(await service.status(id)).toMatchObject({
      state: "succeeded",
      output: { url: "u" },
      costMs: 250,
      cpuMs: 40,
      finishedAt: expect.any(Date),
    });
  });

  test("atMostOnce holds for a submit and for a schedule's tick, or is refused by a store that lacks it", async (harness) => {
    const { service, store, add, start, report } = harness;
    if (!store.submits.canRunAtMostOnce)
      return refused(add({ atMostOnce: true }), "invalid_input", "atMostOnce");
    await add({ atMostOnce: true });
    const schedule = { tenant: "acme", key: "k", name: "report", cron: "0 0 * * *", atMostOnce: true };
    expect(await service.schedules.set(schedule)).toMatchObject(schedule);
    await store.advanceClock(86_400_000);
    await store.schedules.fire();
    await report(await start(), { slotMs: 5, outcome: { type: "returned" } });
    const failed = { state: "failed", reason: { code: "at_most_once" } };
    expect((await service.jobs.list()).jobs).toMatchObject([failed, failed]);
  });

  test("a job backs off, fails with its errors kept, and can be retried", async (harness) => {
    const { service, store, add, start, finish } = harness;
    const id = await add({ maxAttempts: 2, backoff: { initial: "10m", factor: 1, max: "10m" } });
    await refused(service.retry(id), "conflict", "failed or cancelled");
    await finish(await start(), failure("first"));
    expect(await service.status(id)).toMatchObject({
      state: "scheduled",
      failures: 1,
      reason: { until: expect.any(Date) },
    });
    await store.advanceClock(60_000);
    expect(await start()).toEqual([]);
    await store.advanceClock(1_200_000);
    await finish(await start(), failure("second"));

    const failed = await service.status(id);
    expect(failed).toMatchObject({ state: "failed", reason: { code: "attempts_exhausted" } });
    const kept = { at: expect.any(Date), kind: "error", name: "TypeError", stack: "at handler", workerId };
    expect(failed.errors).toEqual([
      { ...kept, attempt: 1, message: "first" },
      { ...kept, attempt: 2, message: "second" },
    ]);

    expect(await service.retry(id)).toMatchObject({
      state: "ready",
      failures: 0,
      attempt: 2,
      finishedAt: null,
    });
    expect(only(await start()).attempt).toBe(3);
  });

  test("a cancel ends a waiting job, asks a running one to stop, and leaves a finished one", async (harness) => {
    const { service, store, add, start, finish } = harness;
    const done = await add();
    await finish(await start());
    const running = await add();
    const started = await start();
    const waiting = await add();

    expect(await service.cancel(waiting)).toMatchObject({
      state: "cancelled",
      reason: { code: "requested" },
    });
    expect((await service.cancel(waiting)).state).toBe("cancelled");
    expect((await service.cancel(done)).state).toBe("succeeded");
    expect((await service.cancel(running)).state).toBe("running");
    expect(only(await store.rounds.cancelRequests([workerId])).jobId).toBe(running);
    await finish(started, failure());
    expect((await service.status(running)).state).toBe("cancelled");
    expect(await start()).toEqual([]);
  });

  test("only a finished job can be deleted, and its idempotency key goes with it", async ({
    service,
    add,
  }) => {
    const id = await add({ idempotencyKey: "k" });
    await refused(service.delete(id), "conflict", "cancel it first");
    await service.cancel(id);
    await service.delete(id);
    expect(await add({ idempotencyKey: "k" })).not.toBe(id);

    for (const missing of [id, "no such id"]) {
      for (const call of ["status", "cancel", "retry", "delete", "settled"] as const) {
        await refused(service[call](missing), "not_found", missing);
      }
    }
  });

  test("a wait ends when its job does, and not at a failure that will be retried", async (harness) => {
    const { service, add, start, finish, signal } = harness;
    const id = await add({ backoff: { initial: 0 } });
    const waits = Promise.all([service.settled(id, { signal }), service.settled(id, { timeout: "1m" })]);
    await finish(await start(), failure());
    await finish(await start(), { type: "succeeded", output: "7" });
    expect(await waits).toMatchObject(Array(2).fill({ state: "succeeded", output: 7, attempt: 2 }));
    expect((await service.settled(id)).output).toBe(7);
  });

  test("a wait ends at its timeout or its signal, and leaves the job alone", async ({ service, add }) => {
    const id = await add();
    await refused(service.settled(id, { timeout: "50ms" }), "timeout", id);
    await expect(service.settled(id, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
      name: "TimeoutError",
    });
    expect((await service.status(id)).state).toBe("ready");
  });
}
