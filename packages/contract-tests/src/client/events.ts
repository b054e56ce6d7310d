import { expect } from "vitest";
import { failure, jobs, type RouteTest, refused, take } from "./harness.js";

export function eventCases(test: RouteTest): void {
  test("G7: a stream gives each later change once, in order, and no input", async (harness) => {
    const { service, store, add, intake, start, finish, report, signal } = harness;
    await add({ delay: "1d" });
    await intake();
    const stream = await service.events({ signal });
    const id = await add({ inputJson: '"secret"', backoff: { initial: "1m" } });
    await finish(await start(), failure());
    await store.advanceClock(120_000);
    const second = await start();
    await store.advanceClock(1_000);
    await report(second, { slotMs: 30, cpuMs: 20, outcome: { type: "succeeded", output: '"secret"' } });

    const events = await take(stream, 6);
    expect(events.map(({ seq, state, attempt }) => `${seq} ${state} ${attempt}`)).toEqual([
      "1 ready 0",
      "2 running 1",
      "3 scheduled 1",
      "4 ready 1",
      "5 running 2",
      "6 succeeded 2",
    ]);
    expect(events[2]?.ended).toMatchObject({ outcome: "error", cpuMs: null });
    expect(events[5]).toEqual({
      id: expect.any(String),
      seq: 6,
      at: expect.any(Date),
      jobId: id,
      tenant: "acme",
      name: "report",
      queue: "default",
      size: "sm",
      state: "succeeded",
      reason: null,
      attempt: 2,
      ended: { outcome: "succeeded", slotMs: 30, cpuMs: 20 },
    });
  });

  test("a stream can be narrowed to a tenant or a job, and ends quietly at its signal", async (harness) => {
    const { service, add, start, finish, signal } = harness;
    const [mine, theirs] = [await add(), await add({ tenant: "other" })];
    const byTenant = take(await service.events({ tenant: "other", signal }), 3);
    const byJob = take(await service.events({ jobId: mine, signal }), 3);
    const stop = new AbortController();
    const silent = take(await service.events({ tenant: "other", jobId: mine, signal: stop.signal }), 1);
    await finish(await start());
    expect((await byTenant).map(({ jobId }) => jobId)).toEqual([theirs, theirs, theirs]);
    expect((await byJob).map(({ jobId }) => jobId)).toEqual([mine, mine, mine]);
    stop.abort();
    expect(await silent).toEqual([]);
  });

  test("G7: a stream that starts far behind catches up and goes on, with no gap and no repeat", async (harness) => {
    const { service, intake, signal } = harness;
    await service.submit(jobs(1_200));
    await intake();
    const fromStart = take(await service.events({ after: "0", signal }), 1_500);
    for (let batch = 0; batch < 10; batch++) {
      await service.submit(jobs(30));
      await intake();
    }
    const all = await fromStart;
    expect(all).toHaveLength(1_500);
    expect(new Set(all.map(({ jobId }) => jobId)).size).toBe(1_500);
    expect(await take(await service.events({ after: all[1_489]?.id, signal }), 10)).toEqual(all.slice(1_490));
  });

  test("a cursor that has expired, or never was one, is an error and not a gap", async (harness) => {
    const { service, store, add, start, finish, signal } = harness;
    await add();
    await finish(await start());
    await store.advanceClock(3_600_000);
    while ((await store.upkeep.retain({ succeeded: 1, cancelled: 1, failed: 1, events: 1 })).more);
    await refused(service.events({ after: "1", signal }), "cursor_expired");
    await refused(service.events({ after: "yesterday", signal }), "invalid_input", "after");
    await refused(service.events({ after: "999999", signal }), "invalid_input");
  });
}
